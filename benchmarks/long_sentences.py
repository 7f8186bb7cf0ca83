"""Whether long sentences come out whole: python -m benchmarks.long_sentences EXPORT MIRROR

Each line is translated in one try, and then as `translate` does it. The references judge both.
"""

import argparse
import re
from collections.abc import Sequence
from pathlib import Path

import sacrebleu

from mtadapt.config.schema.decoding import Decoding
from mtadapt.corpora.corpus import Segment
from mtadapt.device import CPU, tune_process
from mtadapt.models.search import Engine, Hypothesis, Request
from mtadapt.translator.description import Description
from mtadapt.translator.opening import open_translator
from mtadapt.translator.translator import Answer, Translator

LEAST_WORDS, LEAST_SHARE_OF_THE_REFERENCE = 55, 0.8
_CLOSED = re.compile(r"""[.!?][\s"'»”)]*$""")


def medline(mirror: Path, year: int) -> list[tuple[str, str]]:
    """English lines and their references, from the sets of both directions."""
    folder = mirror / "wmt-biomed-en-fr/Sentence level test sets"
    pairs: list[tuple[str, str]] = []
    for direction in ("en2fr", "fr2en"):
        paths = (folder / f"medline{year}_{direction}.{lang}" for lang in ("en", "fr"))
        sources, references = (path.read_text().rstrip("\n").split("\n") for path in paths)
        pairs += zip(sources, references, strict=True)
    return pairs


def falls_short(translation: str, reference: str) -> bool:
    """It is much shorter than the reference, or lacks the stop that ends the reference."""
    is_open = bool(_CLOSED.search(reference)) and not _CLOSED.search(translation)
    return is_open or len(translation) < LEAST_SHARE_OF_THE_REFERENCE * len(reference)


def search_once(engine: Engine) -> None:
    """Most lines are translated alike both ways."""
    search = engine.search
    found: dict[str, list[Hypothesis]] = {}

    def remembering(requests: Sequence[Request], decoding: Decoding) -> list[list[Hypothesis]]:
        new = [request for request in requests if str(request) not in found]
        found.update(zip(map(str, new), search(new, decoding), strict=True))
        return [found[str(request)] for request in requests]

    engine.search = remembering  # type: ignore[method-assign]


def measure(export: Path, mirror: Path, with_bleu: bool, shows: bool) -> None:
    description = Description.of_export(export)
    decoding = description.decode.decoding()
    bundles = [export / model for model in description.models]
    usual = open_translator(bundles, decoding, tune_process(CPU), tries_again=True)
    search_once(usual.engine)
    ways = {"in one try": Translator(usual.engine, usual.framing, decoding), "by default": usual}

    def answers(translator: Translator, pairs: list[tuple[str, str]]) -> list[Answer]:
        segments = [Segment((source,), 0) for source, _ in pairs]
        return [
            answer for _, answer in translator.translate_segments(segments, description.tagging)
        ]

    every = [pair for year in (18, 19, 20) for pair in medline(mirror, year)]
    long = [pair for pair in every if len(pair[0].split()) >= LEAST_WORDS]
    for name, translator in ways.items():
        short = flagged = silent = 0
        for (source, reference), answer in zip(long, answers(translator, long), strict=True):
            is_short = falls_short(answer.text, reference)
            short, flagged = short + is_short, flagged + answer.is_cut_short
            silent += is_short and not answer.is_cut_short
            if shows and translator is usual:
                print(f"short: {is_short}, flagged: {answer.is_cut_short}")
                print(source, reference, answer.text, "", sep="\n")
        print(f"{name}: {short} of {len(long)} fall short, {silent} unflagged; {flagged} flags")
    if with_bleu:
        pairs = medline(mirror, 19)
        for name, translator in ways.items():
            outputs = [answer.text for answer in answers(translator, pairs)]
            bleu = sacrebleu.corpus_bleu(outputs, [[reference for _, reference in pairs]])
            print(f"{name}: BLEU {bleu.score:.2f} on the {len(pairs):,} lines of Medline 19")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("export", type=Path)
    parser.add_argument("mirror", type=Path)
    parser.add_argument("--bleu", action="store_true", help="also score all of Medline 19")
    parser.add_argument("--show", action="store_true", help="print each long line, to read it")
    arguments = parser.parse_args()
    measure(arguments.export, arguments.mirror, arguments.bleu, arguments.show)
