"""Every stage, declared once. Each file has the stages of the rule file of its name."""

from mtadapt.store.specs import SPECS

from . import (  # noqa: F401
    aligning,
    audit,
    corpora,
    encoding,
    models,
    ranking,
    results,
    retrieval,
    sources,
    sweeps,
)

__all__ = ["SPECS"]
