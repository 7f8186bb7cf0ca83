"""The `fuzzy` retriever on a large memory: its time, its memory and its recall.

python -m benchmarks.fuzzy 1000000

No real memory of that size is at hand. So each line is a real one with up to half its words
edited at random, and the queries are made in the same way.
"""

import argparse
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from benchmarks.inputs import LANGS, STUDIES, built, run_step
from mtadapt.corpora.corpus import Corpus
from mtadapt.corpora.text import batched
from mtadapt.plan.plan import Plan
from mtadapt.retrieval import neighbours
from mtadapt.store.artefacts import with_upstream
from mtadapt.store.files import Json, write_lines
from mtadapt.words import words_and_numbers

REAL = ["medline", "newstest2012_en_fr", "newstest2013_en_fr", "multi30k_en_fr", "tatoeba_en_fr"]
QUERIES, LEAST_SIMILARITY, QUERIES_AT_ONCE = 1000, 0.5, 100
TIMED = ("index_words", "match_words", "neighbours")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=int)
    parser.add_argument("--mirror")
    arguments = parser.parse_args()
    config = {"data": "public", "studies": [], "mirror": arguments.mirror}
    with tempfile.TemporaryDirectory() as folder:
        plan = Plan.load(config, STUDIES, Path(folder))
        corpora = (Corpus(built(plan, plan.corpora.imported(name))) for name in REAL)
        real = [line.split() for corpus in corpora for line in corpus.side("en")]
        for row in measure(real, arguments.pairs, config, Path(folder)):
            print(row, flush=True)


def measure(real: Sequence[list[str]], pairs: int, config: Json, folder: Path) -> Iterator[str]:
    for seed, (name, count) in enumerate({"memory": pairs, "queries": QUERIES}.items()):
        write_lines(folder / f"{name}.en", _edited(real, count, Random(seed)))
        write_lines(folder / f"{name}.fr", (f"{name} {number}" for number in range(count)))
    plan = Plan.load(config | _own_config(folder, pairs), STUDIES, folder)
    system = plan.trained["primed"]
    retriever = system.retrievers.priming
    assert retriever
    found = plan.retrieval.of_sources(system, retriever, "queries")
    for artefact in with_upstream([found]):
        cost = run_step(plan, artefact)
        if artefact.stage.name in TIMED:
            figures = f"{cost.cpu_seconds:.1f} CPU seconds, {cost.megabytes:,.0f} MB"
            yield f"{artefact.stage.name} {artefact.name}: {figures}"
    memory = Corpus(plan.retrieval.texts(system, retriever)["memory"].folder)
    queries = Corpus(plan.corpora.with_sections("queries").folder)
    ours = neighbours.load(found.folder)["similarity"]
    best = _full_search(list(queries.side("en")), list(memory.side("en")), retriever.k)
    for depth in (1, retriever.k):
        wanted = best[:, :depth] >= LEAST_SIMILARITY
        # Lines that tie are as good as each other, and a full match may count as 0.99.
        is_found = ours[:, :depth] >= best[:, :depth].clip(max=0.99) - 1e-4
        yield (
            f"recall of the nearest {depth} from {LEAST_SIMILARITY} in {memory.lines:,} pairs: "
            f"{is_found[wanted].mean():.1%} of {wanted.sum():,}"
        )


def _own_config(folder: Path, pairs: int) -> Json:
    def corpus(name: str, **keys: object) -> Json:
        return {"path": f"{folder}/{name}.{{lang}}", "langs": LANGS, **keys}

    priming = {"retriever": "fuzzy"}
    return {
        "cleaning": {"language": False, "max_ratio": None, "max_words": None},
        "corpora": {
            "memory": corpus("memory", size=pairs),
            "queries": corpus("queries", role="dev"),
        },
        "systems": {
            "primed": {
                "direction": "en-fr",
                "train": ["memory"],
                "dev": ["queries"],
                "priming": priming,
            }
        },
    }


def _edited(real: Sequence[list[str]], count: int, random: Random) -> Iterator[str]:
    """A word is replaced, dropped or followed by another. New words are as frequent as in text."""
    words = [word for line in real for word in line]
    for _ in range(count):
        line, rate = [], random.random() / 2
        for word in random.choice(real):
            if random.random() < rate:
                other = random.choice(words)
                line += random.choice([[other], [], [word, other]])
            else:
                line.append(word)
        yield " ".join(line or random.choices(words))


def _full_search(queries: Sequence[str], memory: Sequence[str], k: int) -> np.ndarray:
    """The `k` highest similarities of each query. RapidFuzz is fastest if a word is a character."""
    letters: dict[str, str] = {}

    def spelt(line: str) -> str:
        words = words_and_numbers(line)
        return "".join(letters.setdefault(word, chr(0xE000 + len(letters))) for word in words)

    stored, best = list(filter(None, map(spelt, memory))), []
    for batch in batched(map(spelt, queries), QUERIES_AT_ONCE):
        table = process.cdist(batch, stored, scorer=Levenshtein.normalized_similarity)
        best.append(-np.sort(np.partition(-table, k)[:, :k]))
    return np.vstack(best)


if __name__ == "__main__":
    main()
