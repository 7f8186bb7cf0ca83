"""The bundle, and the protocols that a family of models implements."""
