"""From a user's files and addresses to segments."""
