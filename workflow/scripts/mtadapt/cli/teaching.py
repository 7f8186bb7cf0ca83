"""Finding in a project's plan what a system needs to learn from corrections."""

from pathlib import Path

from mtadapt.config.layers import USER
from mtadapt.config.systems.system import System
from mtadapt.corpora.formats.names import LOG_SUFFIX
from mtadapt.corrections.teaching import LEARNT, ProtectedSet, Teaching
from mtadapt.plan.plan import Plan
from mtadapt.translator.description import Description


def teaching_of(plan: Plan, name: str, description: Description) -> Teaching:
    """A stored run shares the log of the system that had its name, and that system's sets."""
    system = plan.trained.get(description.system) or plan.trained.get(name)
    scope = system.scope if system else plan.catalogue.scope(USER)
    langs, dev = set(description.langs), system.dev if system else []
    names = sorted({*scope.within(langs).protected, *dev})
    protected = {n: _set(plan, n) for n in names if langs.intersection(plan.corpora.langs(n))}
    return Teaching(
        description=description,
        base=Path(),
        name=name,
        log_file=Path(name + LOG_SUFFIX).absolute(),
        learnt_root=(plan.results / LEARNT).absolute(),
        protected=list(protected.values()),
        guard=[protected[n] for n in dev if langs <= set(plan.corpora.langs(n))],
        rehearsal=_rehearsal(plan, system) if system else [],
        checks_language=bool(scope.cleaning.language),
    )


def _set(plan: Plan, name: str) -> ProtectedSet:
    folder = plan.corpora.with_sections(name).folder.absolute()
    target = plan.results / "corpora" / name / "lines.tsv"
    return ProtectedSet(name, folder, plan.catalogue[name].role == "test", str(target))


def _rehearsal(plan: Plan, system: System) -> list[Path]:
    stored = map(plan.store.stand_in, plan.evaluations.rehearsal(system))
    return [text.folder.absolute() for text in stored if text.manifest.exists()]
