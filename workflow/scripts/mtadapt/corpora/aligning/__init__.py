"""Finding which sentences of a document translate which of another."""
