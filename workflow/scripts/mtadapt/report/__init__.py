"""Tables and other summaries for people."""
