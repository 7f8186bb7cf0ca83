"""A toy decoder-only family. Wherever a family has a choice, it takes the other than fairseq's."""

from mtadapt.config.families import Declaration

DECLARATION = Declaration(must_beat_parent=True, export_packages=("torch",))
