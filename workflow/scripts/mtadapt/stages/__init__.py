"""Every stage, declared once. Each file has the stages of the rule file of its name."""

from mtadapt.store.specs import SPECS

from . import aligning, audit, corpora, encoding, models, ranking, results, retrieval, sources  # noqa: F401

__all__ = ["SPECS"]
