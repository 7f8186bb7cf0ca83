"""The old place of these."""

from mtadapt.corpora.selecting.held_out import mark_of, side_marks

__all__ = ["mark_of", "side_marks"]
