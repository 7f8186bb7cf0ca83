"""What the server takes. docs/server.md states each of these."""

MOST_CHARACTERS = 20_000
"""Of all the texts of one request."""
MOST_TEXTS = 100
MOST_FILE_BYTES = 10_000_000
MOST_SENTENCES = 10_000
"""Of one file."""
MOST_REQUESTS = 100
"""That are being read, are waiting, or are being translated."""
SECONDS_TO_SEND = 120
SECONDS_KEPT, MOST_BYTES_KEPT = 1800, 200_000_000
"""Of translated files, which wait in memory to be downloaded."""
