"""Whether confidence finds the edits: python -m benchmarks.confidence EXPORT SOURCES REFERENCES

The lines are translated and sorted, and the first fifth is weighed by its share of the word edits
that TER counts. As long lines need more edits anyway, a fifth of the words is weighed too.
"""

import argparse
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from sacrebleu.metrics.ter import TER

from mtadapt.device import CPU, tune_process
from mtadapt.documents.document_translator import DocumentTranslator
from mtadapt.store.files import stored_lines
from mtadapt.translator.description import Description


class Line(NamedTuple):
    confidence: float
    words: int
    """Of its source."""
    edits: float


def lines_of(translator: DocumentTranslator, sources: Path, references: Path) -> list[Line]:
    wanted = {f"line {number}": text for number, text in enumerate(stored_lines(references), 1)}
    rows = translator.translate_document(sources.read_bytes(), format="text", layout="lines").rows
    by_place, ter = {row.place: row for row in rows}, TER()
    return [
        Line(
            row.outcome.confidence,
            len(row.source.split()),
            ter.sentence_score(row.outcome.text, [reference]).num_edits,
        )
        for place, reference in wanted.items()
        if (row := by_place.get(place))
    ]


def in_words(ordered: Sequence[Line]) -> str:
    """Say what the first fifth of these lines holds, and what the first fifth of their words."""
    edits, words = sum(line.edits for line in ordered) or 1, sum(line.words for line in ordered)
    fifth, read = ordered[: len(ordered) // 5], accumulate(line.words for line in ordered)
    by_words = [line for line, so_far in zip(ordered, read, strict=True) if so_far <= words / 5]
    return (
        f"a fifth of the lines holds {sum(line.edits for line in fifth) / edits:.1%} of the edits "
        f"and {sum(line.words for line in fifth) / words:.1%} of the words; "
        f"a fifth of the words holds {sum(line.edits for line in by_words) / edits:.1%}"
    )


def measure(export: Path, sources: Path, references: Path, memories: Sequence[str] = ()) -> None:
    description, device = Description.of_export(export), tune_process(CPU)
    translator = DocumentTranslator(description, export, device, memories=memories)
    lines = lines_of(translator, sources, references)
    print(f"{len(lines):,} lines need {sum(line.edits for line in lines):,.0f} edits")
    print(f"least confident first: {in_words(sorted(lines, key=lambda line: line.confidence))}")
    print(f"longest first: {in_words(sorted(lines, key=lambda line: -line.words))}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("export", type=Path)
    parser.add_argument("sources", type=Path)
    parser.add_argument("references", type=Path)
    parser.add_argument("--memory", action="append", default=[], help="for the nearest matches")
    arguments = parser.parse_args()
    measure(arguments.export, arguments.sources, arguments.references, arguments.memory)
