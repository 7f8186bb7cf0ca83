"""The language filter: the shares of right pairs and of planted wrong ones that it removes.

python -m benchmarks.wrong_languages nejm_dev tatoeba_zh_en memory.en,memory.fr

A corpus is one of `data: public`, or two files that are named for their languages. A planted line
is a real one, of any length, from Tatoeba in English, French, German or Chinese.
"""

import argparse
import tempfile
from pathlib import Path
from random import Random

from benchmarks.inputs import STUDIES, built
from mtadapt.corpora.cleaning.language_id import FastTextIdentifier
from mtadapt.corpora.corpus import Corpus
from mtadapt.corpora.identifiers import Identifier, LangidIdentifier
from mtadapt.corpora.language_filter import LanguageFilter
from mtadapt.plan.plan import Plan
from mtadapt.stages.corpora import CleanSpec
from mtadapt.store.files import Json
from mtadapt.words import count_words

PLANTED, FEWEST_WORDS_OF_A_LONG_LINE = 1000, 5
FOREIGN = {
    "en": "tatoeba_en_fr",
    "fr": "tatoeba_en_fr",
    "de": "tatoeba_de_en",
    "zh": "tatoeba_zh_en",
}

Pair = tuple[str, ...]
Planted = list[tuple[Pair, int]]
"""Each pair, with the words of its shortest wrong side."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+")
    parser.add_argument("--mirror")
    arguments = parser.parse_args()
    names, corpora = [], {}
    for number, given in enumerate(arguments.corpora):
        names.append(f"files_{number}" if "," in given else given)
        if "," in given:
            paths = {
                file.rpartition(".")[2]: str(Path(file).resolve()) for file in given.split(",")
            }
            corpora[names[-1]] = {"path": paths, "langs": list(paths)}
    config: Json = {"data": "public", "studies": [], "mirror": arguments.mirror, "corpora": corpora}
    with tempfile.TemporaryDirectory() as scratch:
        plan = Plan.load(config, STUDIES, Path(scratch))
        foreign = {lang: list(_read(plan, name).side(lang)) for lang, name in FOREIGN.items()}
        identifiers: list[Identifier] = [_lid176(plan), LangidIdentifier()]
        for given, name in zip(arguments.corpora, names, strict=True):
            corpus = _read(plan, name)
            pairs = [segment.texts for segment in corpus.segments() if not segment.heading]
            planted = _planted(pairs, corpus.langs, foreign)
            for identifier in identifiers:
                print(f"{given}, by {identifier.name}")
                _report(LanguageFilter(identifier, corpus.langs), pairs, planted)


def _read(plan: Plan, name: str) -> Corpus:
    return Corpus(built(plan, plan.corpora.with_sections(name)))


def _lid176(plan: Plan) -> FastTextIdentifier:
    cleaned = plan.cleaned(FOREIGN["en"])
    built(plan, cleaned)
    assert isinstance(cleaned.spec, CleanSpec) and cleaned.spec.language_id
    return FastTextIdentifier(cleaned.spec.language_id.path)


def _planted(
    pairs: list[Pair], langs: list[str], foreign: dict[str, list[str]]
) -> dict[str, Planted]:
    random = Random(0)
    chosen = random.sample(pairs, min(PLANTED, len(pairs)))
    planted = {"swapped": [(pair[::-1], min(map(count_words, pair, langs))) for pair in chosen]}
    for side, lang in enumerate(langs):
        lines = planted[f"not {lang}"] = []
        for pair in chosen:
            wrong = random.choice([other for other in foreign if other != lang])
            text = random.choice(foreign[wrong])
            lines.append(((*pair[:side], text, *pair[side + 1 :]), count_words(text, wrong)))
    return planted


def _report(judge: LanguageFilter, pairs: list[Pair], planted: dict[str, Planted]) -> None:
    print(f"  as it is: {_removed(judge, pairs)}")
    for kind, lines in planted.items():
        short = [pair for pair, words in lines if words < FEWEST_WORDS_OF_A_LONG_LINE]
        print(
            f"  {kind}: {_removed(judge, [pair for pair, _ in lines])}; "
            f"under {FEWEST_WORDS_OF_A_LONG_LINE} words: {_removed(judge, short)}",
            flush=True,
        )


def _removed(judge: LanguageFilter, pairs: list[Pair]) -> str:
    if not pairs:
        return "none to remove"
    wrong = judge.wrong_languages([list(side) for side in zip(*pairs, strict=True)])
    return f"{sum(map(bool, wrong)) / len(pairs):.2%} of {len(pairs):,}"


if __name__ == "__main__":
    main()
