# Only the corpora of your own config.
