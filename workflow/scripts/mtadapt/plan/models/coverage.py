"""Saying beforehand that a training's budget ends before it has seen most of its text."""

from collections.abc import Iterable
from math import ceil
from typing import Any

from mtadapt.config.layers import USER
from mtadapt.corpora.corpus import text_file
from mtadapt.plan.plan import Plan
from mtadapt.stages.kinds import CorpusInput
from mtadapt.stages.models import TrainSpec
from mtadapt.stages.sizes import BYTES_A_TOKEN, text_bytes
from mtadapt.stages.sources import ImportCorpusSpec
from mtadapt.store.artefacts import Artefact


def unseen_text(updates: int, updates_per_epoch: int, is_estimate: bool = False) -> str | None:
    """What to say of a training that sees less than half of its text."""
    if 2 * updates >= updates_per_epoch:
        return None
    share = f"{max(updates / updates_per_epoch, 0.01):.0%} of its text"
    seen = f"roughly {share}, going by the size of its files" if is_estimate else share
    needed = "" if is_estimate else f" to {updates_per_epoch}"
    return (
        f"stops after {updates:,} updates, when it has seen {seen}. "
        f"To show it all, raise its `training.max_updates`{needed}, or choose a larger `budget`."
    )


def unseen_text_notices(plan: Plan, due: Iterable[Artefact[Any]]) -> list[str]:
    """For the trainings on a user's own corpora, judged by the size of their files."""
    notices = []
    for system in plan.systems_among(due):
        is_on_users_text = any(plan.catalogue.owners[name] == USER for name in system.train)
        model = plan.models.model(system)
        if not is_on_users_text or not isinstance(model.spec, TrainSpec) or system.adapt:
            continue
        training = model.spec.training
        tokens = sum(map(_known_bytes, plan.corpora.text_of(system))) / BYTES_A_TOKEN
        epoch = ceil(tokens / (training.batch_tokens * training.batches_per_update))
        notice = unseen_text(training.max_updates, epoch, is_estimate=True)
        if notice and not plan.store.equivalent(model):
            notices.append(f"'{system.name}' {notice}")
    return notices


def _known_bytes(corpus: CorpusInput) -> float:
    """Return the size of a corpus, or else of its files. It is 0 where those say too little."""
    if corpus.manifest.exists():
        return sum(path.stat().st_size for path in corpus.folder.glob(text_file("*")))
    if corpus.stage.name in ("clean", "section", "transform"):
        return _known_bytes(next(corpus.upstream()))
    return text_bytes(corpus) if isinstance(corpus.spec, ImportCorpusSpec) else 0
