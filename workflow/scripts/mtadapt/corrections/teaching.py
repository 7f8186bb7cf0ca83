"""Where a system keeps what it is taught, and what it must not be taught."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

from mtadapt.corpora.corrections_log import Contents, Log
from mtadapt.corpora.formats.names import LOG_SUFFIX
from mtadapt.installation import versions
from mtadapt.models.bundle import Bundle
from mtadapt.translator.description import Description

LEARNT = "learnt"
"""The folder of the learnt models, in a project's results or in an export."""
EXPORTED_LOG = f"memory/exported{LOG_SUFFIX}"
"""In an export, what its system had been taught before. The export's model has learnt that."""


class ProtectedSet(NamedTuple):
    name: str
    folder: Path
    is_test: bool
    target: str
    """What to ask the workflow for, if the set is not stored yet."""

    @property
    def is_stored(self) -> bool:
        return (self.folder / "corpus.json").exists()


@dataclass(frozen=True, kw_only=True)
class Teaching:
    description: Description
    base: Path
    """The folders that `description` names start from here."""
    name: str
    """The system's name in its config, by which it keeps its log when it is trained again."""
    log_file: Path
    learnt_root: Path
    exported_log_file: Path | None = None
    protected: Sequence[ProtectedSet] = ()
    guard: Sequence[ProtectedSet] = ()
    """The dev sets on which learning must not make the model worse."""
    rehearsal: Sequence[Path] = ()
    """The corpora that the model was trained on, as far as people translated them."""
    checks_language: bool = True

    @classmethod
    def of_export(cls, description: Description, folder: Path) -> Self:
        exported = folder / EXPORTED_LOG
        return cls(
            description=description,
            base=folder,
            name=description.system,
            log_file=folder / f"taught{LOG_SUFFIX}",
            learnt_root=folder / LEARNT,
            exported_log_file=exported if exported.exists() else None,
        )

    @property
    def trained(self) -> list[Path]:
        """The bundles as they were trained, which learning never changes."""
        return [self.base / folder for folder in self.description.models]

    def log(self) -> Log:
        return Log(self.log_file, self.description.langs)

    def exported(self) -> Contents:
        """What an export's system had been taught before."""
        file = self.exported_log_file
        return Log(file, self.description.langs).contents() if file else Contents()

    def obstacle(self) -> str | None:
        """Say why the system has no model that can learn. Exact matches are then all it gets."""
        if len(self.trained) > 1:
            return "it is an ensemble"
        bundle = Bundle.open(self.trained[0]) if self.trained else None
        if not bundle or bundle.declaration.is_served:
            return "its model is behind an endpoint"
        if not bundle.checkpoint.exists():
            return "this export holds its model only in a form that cannot be trained"
        declaration = bundle.declaration
        needed = ("torch", "sacrebleu", "scipy", *declaration.export_packages)
        missing = sorted(set(needed).difference(versions(needed)))
        if declaration.toolkit and declaration.missing_toolkit:
            missing.append(declaration.toolkit)
        return f"these packages are not installed: {', '.join(missing)}" if missing else None
