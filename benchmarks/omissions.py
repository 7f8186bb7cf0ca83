"""Whether a dropped clause is noticed: python -m benchmarks.omissions EXPORT MIRROR

The model translates sentences of Medline abstracts, and a clause is cut from every second
translation. Medline 19 is for choosing constants, and Medline 20 for testing them.
"""

import argparse
import re
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path
from random import Random
from typing import NamedTuple

from benchmarks.long_sentences import medline
from mtadapt.corpora.text import batched
from mtadapt.device import CPU, tune_process
from mtadapt.translator.coverage import Claim, words_left_out
from mtadapt.translator.description import Description
from mtadapt.translator.omissions import is_cut_short
from mtadapt.translator.opening import open_translator

POSITIONS = ("start", "middle", "end")
SIZES = {"under 20%": (0, 0.2), "20 to 35%": (0.2, 0.35), "35 to 50%": (0.35, 1)}
LEAST_WORDS, LEAST_IN_A_CLAUSE = 10, 4
_LINES_AT_ONCE = 110
_OPENS_A_CLAUSE = "et|ou|mais|qui|que|dont|où|car|si|lorsque|alors|tandis|afin|pour|avec|chez|dans"
_BOUNDARY = re.compile(rf"(?<=[,;:]) |(?<![,;:]) (?=(?:{_OPENS_A_CLAUSE}) |qu['’])")


class Case(NamedTuple):
    source: str
    translation: str
    position: str | None = None
    """Of the clause that was cut, if one was."""
    share: float = 0.0
    """Of the translation's characters that were cut."""


def cuts(source: str, translation: str) -> Iterator[Case]:
    """Each way to cut one clause of at most half the text, with the capital and the stop mended."""
    body = translation.rstrip(".?! ")
    clauses, stop = _BOUNDARY.split(body), translation[len(body) :]
    for number, clause in enumerate(clauses):
        share = len(clause) / max(len(translation), 1)
        is_balanced = clause.count("(") == clause.count(")")
        if len(clause.split()) >= LEAST_IN_A_CLAUSE and share <= 0.5 and is_balanced:
            rest = " ".join(clauses[:number] + clauses[number + 1 :]).rstrip(",;: ")
            position = "start" if not number else "middle" if clauses[number + 1 :] else "end"
            yield Case(source, rest[:1].upper() + rest[1:] + stop, position, share)


def cases_of(pairs: Sequence[tuple[str, str]]) -> list[Case]:
    """Leave every second translation whole, and cut the others at each position in turn."""
    cases, random, positions = [], Random(0), cycle(POSITIONS)
    for number, pair in enumerate(pairs):
        possible = list(cuts(*pair))
        if number % 2:
            wanted = next(positions)
            cases.append(random.choice([c for c in possible if c.position == wanted] or possible))
        else:
            cases.append(Case(*pair))
    return cases


def measure(export: Path, mirror: Path, year: int, sentences: int) -> None:
    description = Description.of_export(export)
    bundles = [export / model for model in description.models]
    decoding, tagging = description.decode.decoding(), description.tagging
    translator = open_translator(bundles, decoding, tune_process(CPU))
    sources = sorted(
        {text for text, _ in medline(mirror, year) if len(text.split()) >= LEAST_WORDS}
    )
    Random(0).shuffle(sources)
    pairs = (
        pair
        for batch in batched(sources, min(sentences, _LINES_AT_ONCE))
        for pair in zip(batch, translator.translate(batch, tagging), strict=True)
        if any(cuts(*pair))
    )
    cases = cases_of(list(islice(pairs, sentences)))
    tags = translator.framing.source([], tagging, description.section)
    claims = [Claim(case.source, case.translation, tags) for case in cases]
    by_length = [is_cut_short(case.source, case.translation, "fr") for case in cases]
    by_model = words_left_out(claims, translator.engine, translator.framing)
    flagged = [is_short or bool(words) for is_short, words in zip(by_length, by_model, strict=True)]
    for name, numbers in _groups(cases).items():
        caught = sum(flagged[number] for number in numbers)
        print(
            f"{name}: {caught} of {len(numbers)} flagged ({caught / max(len(numbers), 1):.1%}), "
            f"{sum(by_length[number] for number in numbers)} by length and final stop alone"
        )


def _groups(cases: Sequence[Case]) -> dict[str, list[int]]:
    cut = {number: case for number, case in enumerate(cases) if case.position}
    groups = {"whole": [n for n in range(len(cases)) if n not in cut], "cut": list(cut)}
    for position in POSITIONS:
        groups[f"  at the {position}"] = [n for n in cut if cut[n].position == position]
    for size, (least, most) in SIZES.items():
        groups[f"  of {size}"] = [n for n in cut if least <= cut[n].share < most]
    return groups


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("export", type=Path)
    parser.add_argument("mirror", type=Path)
    parser.add_argument("--year", type=int, choices=[18, 19, 20], default=20)
    parser.add_argument("--sentences", type=int, default=300)
    arguments = parser.parse_args()
    measure(arguments.export, arguments.mirror, arguments.year, arguments.sentences)
