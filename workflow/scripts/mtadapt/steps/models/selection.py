"""Choosing what a finished training leaves as its model."""

import logging
import shutil
from dataclasses import replace
from pathlib import Path

from mtadapt.device import Device
from mtadapt.encoding.mixture import parts_of
from mtadapt.encoding.tags import SECTIONS, SEPARATOR_NAMES
from mtadapt.encoding.vocabulary import Vocabulary
from mtadapt.models.bundle import Bundle
from mtadapt.stages.models import TrainSpec
from mtadapt.steps.models.validation import Validation
from mtadapt.store.files import Json, atomic_path
from mtadapt.training.checkpoints import CheckpointFolder
from mtadapt.training.state import State

log = logging.getLogger(__name__)


def keep_best(bundle: Bundle, folder: CheckpointFolder, state: State) -> Json:
    best = folder.best(state.best_step or 0)
    # It is gone if a crash came after the copy.
    if best.exists():
        _copy_into(bundle, best)
    log.info(f"selected update {state.best_step:,} of {state.step:,}")
    scores = {"dev_bleu": state.best_bleu, "dev_loss": state.best_loss}
    return {"selected_update": state.best_step, **scores}


def average(bundle: Bundle, folder: CheckpointFolder, state: State, name: str, wanted: int) -> Json:
    if len(state.snapshots) < wanted:
        log.warning(
            f"'{name}' has only {len(state.snapshots)} of the {wanted} checkpoints to average, "
            "so it averages those. Train longer, or set `training.average_every`."
        )
    snapshots = list(map(folder.snapshot, state.snapshots))
    # They are gone if a crash came after the averaging.
    if all(map(Path.exists, snapshots)):
        bundle.family.average(snapshots, folder.last, bundle.checkpoint)
    log.info(f"averaged updates {', '.join(map(str, state.snapshots))}")
    return {"averaged_updates": state.snapshots, "dev_bleu": None}


def parent_wins(spec: TrainSpec, state: State, bundle: Bundle, device: Device) -> bool:
    """An average was never validated, and so is now."""
    if not spec.must_beat_parent:
        return False
    if state.snapshots:
        bundle = Bundle(bundle.folder, spec.langs, spec.model_family, device.threads)
        bundle.vocabulary = Vocabulary(spec.vocabulary.folder)
        score = Validation(spec, bundle.framing(), device).of_bundle(bundle)
        log.info(f"the average: dev {spec.training.select.replace('bleu', 'BLEU')} {score:.2f}")
        state = replace(state, best_step=0, validations=state.validations[:1])
        state.record(spec.training.select, score)
    return state.best_step == 0


def keep_parent(spec: TrainSpec, state: State, bundle: Bundle, name: str) -> Json:
    parent, first = parent_of(spec), state.validations[0]
    log.warning(
        f"No update of '{name}' did as well as its parent on the dev set, so it keeps its "
        "parent's weights. Lower its rate, or check its corpora."
    )
    _copy_into(bundle, parent.checkpoint)
    scores = {"dev_bleu": first.get("bleu"), "dev_loss": first.get("loss")}
    return {"selected_update": 0, **scores, "slots": parent.slots}


def _copy_into(bundle: Bundle, checkpoint: Path) -> None:
    with atomic_path(bundle.checkpoint) as scratch:
        shutil.copyfile(checkpoint, scratch)


def parent_of(spec: TrainSpec, threads: int = 1) -> Bundle:
    """As it would stand in for its child."""
    assert spec.parent
    parent = Bundle.open(spec.parent.artefact.folder, threads)
    symbols = Vocabulary(spec.vocabulary.folder).symbols(spec.langs)
    # A datastore is in the child's ids, which cannot prime a parent that has others.
    if parent.slots and parent.vocabulary.symbols(spec.langs) != symbols:
        parent.slots = [slot for slot in parent.slots if slot not in SEPARATOR_NAMES]
    return parent


def trained_slots(spec: TrainSpec) -> list[int]:
    """The tags and separators that a pretrained model's child has seen."""
    _, taggings = parts_of(spec.mixture.folder)
    tags = (slot for tagging in taggings for section in SECTIONS for slot in tagging.slots(section))
    separators = SEPARATOR_NAMES if spec.priming else ()
    return sorted({*(parent_of(spec).slots or ()), *tags, *separators})
