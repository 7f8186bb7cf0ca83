"""What to do about a corpus's misaligned lines."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mtadapt.stages.audit import AuditedCorpus

# A run's ends are estimates, and a few good pairs are a small loss.
MARGIN = 5

Range = tuple[int, int]


class Remedy(NamedTuple):
    advice: str
    setting: str = ""
    """A line for the corpus's entry in the config."""


def remedy(corpus: AuditedCorpus, runs: Sequence[Range], imported: int, audited: int) -> Remedy:
    """`imported` and `audited` count the corpus's lines before and after any transformation."""
    if corpus.role != "train":
        return Remedy(
            f"This is a {corpus.role} set, so these lines lower every system's score. Repair its "
            "files if they are yours. Leave a published set as it is, so that scores compare."
        )
    if corpus.selected_from:
        sources = " or ".join(corpus.selected_from)
        return Remedy(f"Its lines come from {sources}, so mend them there.")
    if not corpus.takes_leave_out or imported != audited:
        return Remedy(
            "Its lines are not those of its files, so ranges cannot be left out. To filter out "
            "wrong pairs, add this to the corpus in the config:",
            "cleaning: {min_similarity: 0.6}",
        )
    widened = ((max(first - MARGIN, 1), min(last + MARGIN, imported)) for first, last in runs)
    ranges = _merged([*corpus.leave_out, *(as_read(run, corpus.leave_out) for run in widened)])
    earlier = " in place of its present leave_out" if corpus.leave_out else ""
    return Remedy(
        f"Repair its files, or add this to the corpus in the config{earlier}:",
        f"leave_out: {[list(run) for run in ranges]}",
    )


def as_read(lines: Range, left_out: Sequence[Range]) -> Range:
    """A range of imported lines, numbered as `leave_out` counts them."""
    first, last = lines
    for start, end in _merged(left_out):
        if start <= first:
            first += end - start + 1
        if start <= last:
            last += end - start + 1
    return first, last


def _merged(ranges: Iterable[Range]) -> list[Range]:
    merged: list[Range] = []
    for first, last in sorted(ranges):
        if merged and first <= merged[-1][1] + 1:
            merged[-1] = (merged[-1][0], max(merged[-1][1], last))
        else:
            merged.append((first, last))
    return merged
