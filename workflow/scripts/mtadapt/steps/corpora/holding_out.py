"""Holding a dev or test set out of a corpus."""

import logging
from collections.abc import Iterator
from pathlib import Path

from mtadapt.corpora.corpus import Corpus, Segment, write_corpus
from mtadapt.corpora.selecting import held_out
from mtadapt.corpora.selecting.held_out import Sentences, mark_of, side_marks
from mtadapt.errors import UserError
from mtadapt.stages.corpora import HoldOutSpec
from mtadapt.store.files import Json
from mtadapt.store.jobs import Job
from mtadapt.store.splits import Draw
from mtadapt.store.store import Store

log = logging.getLogger(__name__)

MOST_HELD_OUT = 0.4


def hold_out(spec: HoldOutSpec, job: Job) -> Json:
    draws, kept = spec.split.draws or _stored_draws(spec, job), list[Segment]()
    for earlier in draws:
        kept = _others(spec).take(held_out.find_again(_usable(spec), earlier))
        if 2 * len(kept) >= min(len(earlier.marks), spec.lines):
            _report_losses(job, earlier, kept, "so the set is the others")
            lines = kept
            break
    else:
        lines, is_whole = _draw(spec, job, kept)
        if draws:
            _report_losses(job, draws[-1], kept, "so others are drawn in their place")
        draws = [*draws, Draw(whole_documents=is_whole, marks=list(map(mark_of, lines)))]
    spec.split.model_copy(update={"draws": draws}).write(Path(spec.record))
    return write_corpus(job.folder, spec.langs, lines)


def _stored_draws(spec: HoldOutSpec, job: Job) -> list[Draw]:
    store = Store(job.store_root)
    stored = spec.unrecorded_draw(store)
    if stored is None:
        return []
    damaged = store.damage(stored)
    if damaged:
        raise UserError(
            f"{damaged[0]} is damaged, and only it tells which lines were held out. Restore it, "
            "or delete its folder to have other lines held out."
        )
    segments = list(Corpus(stored.folder).segments())
    is_whole = any(segment.document for segment in segments)
    return [Draw(whole_documents=is_whole, marks=list(map(mark_of, segments)))]


def _draw(spec: HoldOutSpec, job: Job, kept: list[Segment]) -> tuple[list[Segment], bool]:
    """Add lines to `kept`. Also tell whether they are whole documents, as they are if they fit."""
    sources = held_out.count_sources(_usable(spec))
    most = int(MOST_HELD_OUT * sources)
    where = f"corpora.{job.name}.select.hold_out"
    if spec.lines > most:
        raise UserError(
            f"{where}: '{spec.split.corpus}' has {sources:,} distinct sentences with a "
            f"translation, where at most {MOST_HELD_OUT:.0%} may go. Ask for {most:,} or fewer."
        )
    for whole_documents in (True, False):
        held = _others(spec)
        lines = held.take(kept)
        wanted = spec.lines - len(lines)
        lines += held_out.draw(_usable(spec), wanted, spec.role, held, whole_documents)
        if spec.lines <= len(lines) <= most:
            return lines, whole_documents
    raise UserError(
        f"{where}: only {len(lines):,} lines of '{spec.split.corpus}' repeat no sentence of this "
        "or of another held-out set. Ask for fewer."
    )


def _usable(spec: HoldOutSpec) -> Iterator[Segment]:
    return filter(held_out.can_be_tested, Corpus(spec.corpus.folder).segments(spec.langs))


def _others(spec: HoldOutSpec) -> Sentences:
    lines = (line for other in spec.apart_from for line in Corpus(other.folder).segments())
    return Sentences([*spec.reserved, *map(mark_of, lines)])


def _report_losses(job: Job, earlier: Draw, kept: list[Segment], outcome: str) -> None:
    held, pairs = len(earlier.marks), {mark.partition(" ")[2] for mark in earlier.marks}
    changes = {
        f"are gone from the corpus, untranslated or repeated, {outcome}": held - len(kept),
        "have been edited": sum(" ".join(side_marks(line)) not in pairs for line in kept),
    }
    for change, count in changes.items():
        if count:
            log.warning(
                f"{count:,} of the {held:,} lines that were held out as '{job.name}' {change}. "
                "Its scores cannot be compared with earlier ones."
            )
