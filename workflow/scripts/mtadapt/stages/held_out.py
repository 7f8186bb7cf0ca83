"""Splitting a dev or test set off from a corpus."""

from collections.abc import Sequence
from typing import Literal

from mtadapt.stages.kinds import CorpusInput, CorpusSpec
from mtadapt.store.specs import Context, Cost, Stage
from mtadapt.store.splits import Mark, Split


class HoldOutSpec(CorpusSpec):
    stage = Stage("hold_out", "corpus.json", "corpora.holding_out.hold_out")
    cost = Cost("corpus", 1000, 0.2)
    corpus: CorpusInput
    apart_from: Sequence[CorpusInput]
    """The sets that are held out before this one, with which it shares no sentence."""
    langs: Sequence[str]
    lines: int
    role: Literal["dev", "test"]
    draw: str
    """Names the choice of lines, which `split` spells out once it has been made."""
    split: Context[Split]
    record: Context[str]
    """The file that keeps `split`."""
    reserved: Context[Sequence[Mark]]
    """The lines of other sets that were drawn earlier, and are not among `apart_from`."""
