"""Whose work a unit of an XLIFF or TMX file is, for those who read such files and write them."""

UNTRANSLATED_STATES = ("new", "needs-translation", "initial")
# What mtadapt writes: a state and a qualifier in XLIFF 1.2, and a subState in XLIFF 2.
NEEDS_REVIEW = "needs-review-translation"
MACHINE_QUALIFIER, MEMORY_QUALIFIER = "mt-suggestion", "leveraged-tm"
MACHINE_SUBSTATE, MEMORY_SUBSTATE = "mtadapt:machine-translation", "mtadapt:memory-match"
