"""What the server takes. docs/server.md states each of these."""

MOST_CHARACTERS = 20_000
"""Of all the texts of one request."""
MOST_TEXTS = 100
MOST_FILE_BYTES = 10_000_000
MOST_SENTENCES = 10_000
"""Of one file."""
MOST_PARTS = 100_000
"""Of one file: its lines, its tags or the like, which can be counted without parsing it."""
MOST_QUICK_CHARACTERS = 1000
"""Of a request that waits for no longer one, and for no file."""
MOST_FILES_AT_ONCE = 4
"""Of one direction. Further ones wait, as a parsed file is many times its size."""
MOST_REQUESTS = 100
"""That have shown the key, and have not been answered."""
MOST_BYTES_BEFORE_A_KEY = 200_000_000
"""Of all the requests that are being read and have not shown the key yet."""
SECONDS_TO_SEND = 120
"""For a request's headers, and again for its body."""
SECONDS_TO_FINISH = 2
"""For the requests that are under way when the server is told to stop."""
SECONDS_KEPT, MOST_BYTES_KEPT = 1800, 200_000_000
"""Of translated files, which wait in memory to be downloaded."""
