"""`cleaning.min_similarity`: the shares of wrong and of right pairs that it drops.

python -m benchmarks.wrong_pairs tico19 news

TICO-19 has a real range of wrong pairs. In the news, some lines trade targets with one nearby,
which is on the same subject and so is harder to tell.
"""

import argparse
import tempfile
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from benchmarks.inputs import LANGS, STUDIES, built, whole_pairs
from mtadapt.corpora.cleaning.similarities import read_similarities
from mtadapt.plan.plan import Plan
from mtadapt.store.files import Json, write_lines

THRESHOLDS = (0.5, 0.55, 0.6, 0.65)
TICO_WRONG, TICO_AROUND = range(462 - 1, 735), 200
NEWS_LINES, SWAP_EVERY, FURTHEST = 2000, 20, 3


class Pair(NamedTuple):
    source: str
    target: str
    is_wrong: bool


def main() -> None:
    texts = {"tico19": tico19, "news": news}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", nargs="+", choices=texts)
    parser.add_argument("--mirror")
    parser.add_argument("--model")
    parser.add_argument("--int8", action="store_true")
    arguments = parser.parse_args()
    config: Json = {"data": "public", "studies": [], "resources": {"shards": 1}}
    config |= {"mirror": arguments.mirror}
    config |= {"sentence_model": arguments.model} if arguments.model else {}
    config |= {"sentence_model_int8": arguments.int8}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        whole = Plan.load(
            config | {"corpora": {"tico19_en_fr": {"leave_out": []}}}, STUDIES, folder
        )
        for name in arguments.texts:
            pairs = texts[name](whole)
            similarities = _similarities(pairs, name, config, folder)
            wrong = np.array([pair.is_wrong for pair in pairs])
            for threshold in THRESHOLDS:
                dropped = similarities < threshold
                print(
                    f"{name} at {threshold}: {dropped[wrong].mean():.1%} of {wrong.sum()} wrong, "
                    f"{dropped[~wrong].mean():.2%} of {(~wrong).sum()} right",
                    flush=True,
                )


def tico19(plan: Plan) -> list[Pair]:
    pairs = whole_pairs(plan, "tico19_en_fr", LANGS)
    lines = range(TICO_WRONG.start - TICO_AROUND, TICO_WRONG.stop + TICO_AROUND)
    return [Pair(pairs[n][0], pairs[n][1], n in TICO_WRONG) for n in lines]


def news(plan: Plan) -> list[Pair]:
    pairs, random = whole_pairs(plan, "newstest2013_en_fr", LANGS)[:NEWS_LINES], Random(0)
    order = list(range(len(pairs)))
    for line in range(0, len(pairs) - FURTHEST, SWAP_EVERY):
        other = line + random.randint(1, FURTHEST)
        order[line], order[other] = other, line
    return [Pair(pairs[n][0], pairs[other][1], other != n) for n, other in enumerate(order)]


def _similarities(pairs: list[Pair], name: str, config: Json, folder: Path) -> np.ndarray:
    write_lines(folder / f"{name}.{LANGS[0]}", (pair.source for pair in pairs))
    write_lines(folder / f"{name}.{LANGS[1]}", (pair.target for pair in pairs))
    corpus = {"path": f"{folder}/{name}.{{lang}}", "langs": LANGS}
    plan = Plan.load(config | {"corpora": {"pairs": corpus}}, STUDIES, folder)
    return read_similarities(built(plan, shard) for shard in plan.corpora.similarities("pairs"))


if __name__ == "__main__":
    main()
