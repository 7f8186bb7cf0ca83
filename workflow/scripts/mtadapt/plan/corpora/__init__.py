"""Planning text: sources, cleaning, derived corpora and vocabularies."""
