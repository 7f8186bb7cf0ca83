"""Language models behind a server. They have no weights here, and so no `Family`."""

from mtadapt.config.families import Declaration

DECLARATION = Declaration(starts_from=("endpoint",))
