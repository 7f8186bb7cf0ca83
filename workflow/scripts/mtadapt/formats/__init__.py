"""Each file format's facts, which the readers of corpora and the writers of documents share."""
