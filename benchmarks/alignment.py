"""Sentence alignment: how right it is, and how its time and memory grow.

python -m benchmarks.alignment --mirror DIR text-berg
python -m benchmarks.alignment --mirror DIR 5000 50000

A number is the length of one document pair, which is made of real sentence pairs. Now and then, two
neighbours are joined on one side, or a sentence is dropped.
"""

import argparse
import json
import tempfile
from collections.abc import Sequence
from pathlib import Path
from random import Random

from benchmarks.inputs import LANGS, STUDIES, built, run_step, whole_pairs
from mtadapt.corpora.aligning.record import LINKS, LinkRow
from mtadapt.plan.plan import Plan
from mtadapt.stages.aligning import AlignSpec
from mtadapt.store.artefacts import with_upstream
from mtadapt.store.files import Json, write_lines
from mtadapt.store.tsv import read_tsv

REAL = ["multi30k_en_fr", "tatoeba_en_fr", *(f"newstest{year}_en_fr" for year in range(2009, 2015))]
Link = tuple[tuple[int, ...], ...]
"""Each side's sentences, counted from 0."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("documents", nargs="+")
    parser.add_argument("--mirror", type=Path, required=True)
    parser.add_argument("--model")
    parser.add_argument("--int8", action="store_true")
    arguments = parser.parse_args()
    config: Json = {"data": "public", "studies": [], "resources": {"shards": 1}}
    config |= {"mirror": str(arguments.mirror)}
    config |= {"sentence_model": arguments.model} if arguments.model else {}
    config |= {"sentence_model_int8": arguments.int8}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name in arguments.documents:
            if name == "text-berg":
                corpus, gold = text_berg(arguments.mirror)
            else:
                corpus, gold = _joined_and_dropped(
                    Plan.load(config, STUDIES, folder), int(name), folder
                )
            plan = Plan.load(config | {"corpora": {"documents": corpus}}, STUDIES, folder)
            print(f"{name}: {_measured(plan, gold)}", flush=True)


def text_berg(mirror: Path) -> tuple[Json, set[Link]]:
    links = next(mirror.rglob("dev.defr"))
    gold = {
        tuple(tuple(json.loads(side)) for side in line.split(":"))
        for line in links.read_text().splitlines()
    }
    return {"path": f"{links.parent}/dev.{{lang}}", "langs": ["de", "fr"], "align": True}, gold


def strict_f1(table: Path, gold: set[Link]) -> float:
    """As Vecalign scores it: omissions count towards precision, and not towards recall."""
    found = set()
    for row in (LinkRow(*row) for row in read_tsv(table)):
        starts = (int(line or 1) - 1 for line in (row.first_line, row.second_line))
        sides = zip(starts, map(int, row.link.split("-")), strict=True)
        found.add(tuple(tuple(range(start, start + count)) for start, count in sides))
    pairs = set(filter(all, gold))
    precision, recall = len(found & gold) / len(found), len(found & pairs) / len(pairs)
    return 2 * precision * recall / (precision + recall)


def _measured(plan: Plan, gold: set[Link]) -> str:
    aligned = plan.corpora.imported("documents")
    (shard,) = (job for job in with_upstream([aligned]) if isinstance(job.spec, AlignSpec))
    for source in shard.upstream():
        built(plan, source)
    cost = run_step(plan, shard)
    f1 = strict_f1(built(plan, aligned) / LINKS, gold)
    return f"strict F1 {f1:.3f}, {cost.cpu_seconds:.0f} CPU seconds, {cost.megabytes:,.0f} MB"


def _joined_and_dropped(plan: Plan, size: int, folder: Path) -> tuple[Json, set[Link]]:
    random, gold = Random(0), set[Link]()
    real = sorted({tuple(pair) for name in REAL for pair in whole_pairs(plan, name, LANGS)})
    pairs = random.sample(real, size)
    documents: Sequence[list[str]] = ([], [])
    while pairs:
        chance, side = random.random(), random.randrange(2)
        taken = [pairs.pop() for _ in range(min(2 if chance < 0.1 else 1, len(pairs)))]
        sides = [[pair[n] for pair in taken] for n in (0, 1)]
        sides[side] = [] if chance > 0.96 else [" ".join(sides[side])]
        both = list(zip(documents, sides, strict=True))
        gold.add(tuple(tuple(range(len(lines), len(lines) + len(new))) for lines, new in both))
        for lines, new in both:
            lines.extend(new)
    for lang, lines in zip(LANGS, documents, strict=True):
        write_lines(folder / f"{size}.{lang}", lines)
    return {"path": f"{folder}/{size}.{{lang}}", "langs": LANGS, "align": True}, gold


if __name__ == "__main__":
    main()
