"""Keys, atomic files and links: where artefacts live."""
