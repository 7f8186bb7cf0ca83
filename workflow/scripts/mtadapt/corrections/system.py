"""A system with all that it has been taught, for commands and for the server."""

import gc
import logging
import multiprocessing
from collections import Counter
from collections.abc import Collection, Sequence
from multiprocessing.process import BaseProcess
from threading import Event, Lock, Thread
from typing import NamedTuple

from mtadapt.corpora.corrections_log import Contents, Entry, Kind, Log, subject_of
from mtadapt.corpora.formats.saved_pairs import SavedPair
from mtadapt.corrections.learning import SECONDS_BETWEEN_LOOKS, keep_learning
from mtadapt.corrections.learnt import Learnt, LearntFolder, mark_of
from mtadapt.corrections.screening import Refusals, Screen
from mtadapt.corrections.teaching import Teaching
from mtadapt.documents.document_translator import DocumentTranslator
from mtadapt.errors import UserError
from mtadapt.formats import limits
from mtadapt.translator.memory_parts import Part

log = logging.getLogger(__name__)


class Receipt(NamedTuple):
    """What became of some corrections or terms."""

    new: list[Entry]
    known: int
    """How many were in force already."""
    left_out: Counter[str]
    """By reason, in words."""
    examples: dict[str, list[str]]
    """A few of the sources that were left out, by reason."""

    def summary(self) -> str:
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in self.left_out.most_common())
        left_out = f"{self.left_out.total():,} left out" + (reasons and f" ({reasons})")
        return f"{len(self.new):,} new, {self.known:,} known already, {left_out}."


class Progress(NamedTuple):
    corrections: int
    terms: int
    """Of each, how many are in force."""
    pending: int
    """The corrections that the model in use has yet to learn."""
    obstacle: str | None
    """Why the model cannot learn, so that exact matches are all."""
    learnt: int = 0
    """The corrections that the model in use has learnt."""

    def summary(self, name: str) -> str:
        terms = f" and {self.terms:,} term(s)" if self.terms else ""
        taught = f"'{name}' has {self.corrections:,} correction(s){terms}"
        if self.obstacle:
            return f"{taught}. Its model cannot learn, as {self.obstacle}."
        pending = f", and has yet to try {self.pending:,}" if self.pending else ""
        return f"{taught}. Its model has learnt {self.learnt:,}{pending}."


class TaughtSystem:
    """Any thread may call its methods, while other processes teach the same system."""

    def __init__(self, untaught: DocumentTranslator, teaching: Teaching) -> None:
        self.teaching, self.name, self.langs = teaching, teaching.name, untaught.langs
        self._log, self._screen = teaching.log(), Screen(teaching)
        self._obstacle, self._folder = teaching.obstacle(), LearntFolder.of(teaching)
        self._exported = teaching.exported()
        self._lock, self._is_closed = Lock(), Event()
        self._translator, self._device = untaught, untaught.device
        self._contents: Contents | None = None
        self._terms: list[tuple[str, str]] = []
        self._learnt = Learnt()
        self._learner: BaseProcess | None = None
        self._contents_of_learner: Contents | None = None
        self._take_up_learnt(loads=False)

    def translator(self) -> DocumentTranslator:
        """It has every correction and term of the log, and has unlearnt all that was taken back."""
        with self._lock:
            contents = self._log.contents()
            if contents is not self._contents:
                self._take_up(contents)
            return self._translator

    def correct(
        self, pairs: Sequence[SavedPair], origin: str, refusals: Refusals | None = None
    ) -> Receipt:
        """Check and log corrections, which hold as exact matches when this returns.

        `refusals` has what the reader of their file has left out already.
        """
        limits.require_few_corrections(origin, sum(bool(pair.target) for pair in pairs))
        refusals = refusals or Refusals()
        kept = self._screen.corrections(pairs, refusals)
        return logged(self._log, "correction", kept, origin, refusals)

    def add_terms(
        self, terms: Sequence[tuple[str, str]], origin: str, replace: bool = False
    ) -> Receipt:
        """Check and log terms. With `replace`, the origin's other terms are taken back."""
        limits.require_few_corrections(origin, len(terms))
        refusals = Refusals()
        kept = self._screen.terms(terms, refusals)
        return logged(self._log, "term", kept, origin, refusals, replace)

    def take_back(self, ids: Collection[str]) -> int:
        return len(self._log.take_back(ids))

    def entries(self, replaced: bool = False) -> list[Entry]:
        """Those in force. With `replaced`, those too that would hold if a later one were gone."""
        contents = self._log.contents()
        return list(contents.standing) if replaced else contents.in_force()

    def progress(self) -> Progress:
        self.translator()
        contents, record, learner = self._log.contents(), self._learnt.record, self._learner
        pending = 0 if self._obstacle else len(record.pending(contents))
        corrections, terms = contents.in_force("correction"), contents.in_force("term")
        learnt = sum(mark_of(entry) in record.learnt for entry in corrections)
        has_failed = learner and learner.exitcode and not self._is_closed.is_set()
        obstacle = "its learning has stopped with an error" if has_failed else self._obstacle
        return Progress(len(corrections), len(terms), pending, obstacle, learnt)

    def start(self) -> None:
        """From now on, learn what is pending in another process, and use each model it saves."""
        if not self._obstacle:
            Thread(target=self._watch, daemon=True).start()

    def close(self) -> None:
        """Stop learning at once. The translators stay usable."""
        with self._lock:
            self._is_closed.set()
            if self._learner:
                self._learner.kill()
                self._learner.join()

    def _take_up(self, contents: Contents) -> None:
        # An export's own log comes later than the one that it was exported with.
        logs = (self._exported, contents)
        parts = [Part(each.pairs("correction"), self._log.path) for each in logs]
        self._translator.memory.set_corrections(parts)
        terms = [pair[:2] for each in logs for pair in each.pairs("term")]
        if terms != self._terms:
            self._translator, self._terms = self._translator.with_terms(terms), terms
        if not self._learnt.record.fits(contents):
            self._translator = self._translator.with_models(self.teaching.trained)
            self._learnt = Learnt()
        self._contents = contents

    def _take_up_learnt(self, loads: bool) -> None:
        """With `loads`, a new model is loaded before any request gets it."""
        has_log = self._log.contents().langs
        learnt = self._folder.open() if has_log and not self._obstacle else None
        if not learnt or not learnt.record.fits(self._log.contents()):
            return
        with self._lock:
            translator, terms, in_use = self._translator, self._terms, self._learnt
        if learnt.model != in_use.model:
            models = [learnt.model] if learnt.model else self.teaching.trained
            translator = translator.with_models(models, learnt)
            if loads:
                translator.model  # noqa: B018
        with self._lock:
            # The log may have changed meanwhile, so the next request compares it again.
            self._translator = translator
            self._learnt, self._terms, self._contents = learnt, terms, None

    def _watch(self) -> None:
        seen, complaint = None, ""
        while not self._is_closed.wait(SECONDS_BETWEEN_LOOKS):
            try:
                record, contents = self._folder.record(), self._log.contents()
                if record and record != self._learnt.record and (record, contents) != seen:
                    seen = record, contents
                    self._take_up_learnt(loads=True)
                    # A translator refers to itself, so only this frees the last one's model.
                    gc.collect()
                self._keep_a_learner(contents)
            except (UserError, OSError) as error:
                if str(error) != complaint:
                    complaint = str(error)
                    log.error(f"error: {complaint}")

    def _keep_a_learner(self, contents: Contents) -> None:
        """One that has failed is started again when the log next changes."""
        with self._lock:
            if self._is_closed.is_set() or not contents.langs:
                return
            if self._learner and self._learner.is_alive():
                self._contents_of_learner = contents
            elif contents is not self._contents_of_learner:
                self._learner = multiprocessing.get_context("spawn").Process(
                    target=keep_learning, args=(self.teaching, self._device), daemon=True
                )
                self._contents_of_learner = contents
                self._learner.start()


def logged(
    log: Log,
    kind: Kind,
    pairs: Sequence[SavedPair],
    origin: str,
    refusals: Refusals,
    replaces: bool = False,
) -> Receipt:
    """Add to a log the pairs that have passed the screen, which left out `refusals`."""
    new = log.add(kind, pairs, origin, replaces)
    latest = {subject_of(kind, pair): pair.target for pair in pairs}
    overruled = [pair for pair in pairs if pair.target != latest[subject_of(kind, pair)]]
    for pair in overruled:
        refusals.add("translated otherwise further on", pair.source)
    return Receipt(new, len(pairs) - len(overruled) - len(new), refusals.counts, refusals.examples)
