"""What a message holds that is no language, with one file for each syntax."""
