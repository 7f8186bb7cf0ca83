"""Where artefacts live: their specs, keys, atomic files and links."""
