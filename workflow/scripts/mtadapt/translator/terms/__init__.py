"""Glossaries, and making a translation use their terms."""
