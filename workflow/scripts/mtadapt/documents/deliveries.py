"""What the command and the server both say of translated documents: names and counts."""

from collections import Counter
from collections.abc import Sequence
from pathlib import PurePath

from mtadapt.documents.outcomes import Translation
from mtadapt.translator.origins import Origin

_ORIGINS: dict[Origin, str] = {
    "memory": "came from the memory",
    "model": "came from the model",
    "primed model": "came from the model with a near match",
    "mixed": "came partly from the memory",
    "untranslated": "stayed untranslated",
}


def translated_suffix(file: PurePath) -> str:
    """A template that is filled in is a catalogue."""
    return ".po" if file.suffix.lower() == ".pot" else file.suffix


def tally(translations: Sequence[Translation]) -> str:
    """Say where the segments' translations came from, and how many were skipped and why."""
    origins = Counter(row.outcome.origin for each in translations for row in each.rows)
    skipped = sum((Counter(each.skipped) for each in translations), Counter[str]())
    counts = [
        f"{origins[origin]:,} {words}"
        for origin, words in _ORIGINS.items()
        if origins[origin] or origin == "memory"
    ]
    sentences = [f"Of {origins.total():,} segment(s), {', '.join(counts)}."]
    if not origins:
        sentences = ["There was nothing to translate."]
    if skipped:
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in skipped.most_common())
        sentences.append(f"Skipped: {reasons}.")
    return " ".join(sentences)
