"""The text and models that benchmarks run on, made by the workflow itself."""

import gzip
import os
import shutil
import sys
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from random import Random
from threading import Semaphore

from benchmarks.measuring import RESULTS, ROOT, Run, run
from benchmarks.processes import Fairseq
from mtadapt.corpora.corpus import Corpus
from mtadapt.encoding.symbols import UNK, Symbols
from mtadapt.plan.plan import Plan
from mtadapt.store.artefacts import Artefact, with_upstream
from mtadapt.store.files import Json, write_lines
from mtadapt.store.specs import Spec

STUDIES = ROOT / "studies"
LANGS = ["en", "fr"]
LONG, SHORT = ["medline", "newstest2012_en_fr", "newstest2013_en_fr"], ["tatoeba_en_fr"]
DEV = "medline19_en2fr"


def public_plan(mirror: str | None, budget: str = "laptop", **more: object) -> Plan:
    """Its store is the checkout's, so models are trained only once."""
    return Plan.load(
        {"data": "public", "budget": budget, "mirror": mirror, **more}, STUDIES, RESULTS
    )


def large_plan(size: int, mirror: str | None, folder: Path, method: str = "sentencepiece") -> Plan:
    """With a system and a corpus called `large`."""
    config: Json = {"data": "public", "budget": "paper", "studies": [], "mirror": mirror}
    _write_pairs(size, Plan.load(config, STUDIES, folder), folder)
    large = {"path": f"{folder}/large.{{lang}}.gz", "langs": LANGS, "language_id": "lid176"}
    with_large = {
        "corpora": {"large": large},
        "systems": {"large": {"direction": "en-fr", "train": ["large"], "dev": [DEV]}},
        "subwords": {"method": method},
    }
    return Plan.load(config | with_large, STUDIES, folder)


def _write_pairs(size: int, plan: Plan, folder: Path) -> None:
    """Each is two real pairs joined, so that nearly all differ and pass the filters."""
    pools = [[pair for name in names for pair in _read(plan, name)] for names in (LONG, SHORT)]
    for side, lang in enumerate(LANGS):
        random = Random(0)
        lines = (" ".join(random.choice(pool)[side] for pool in pools) + "\n" for _ in range(size))
        with gzip.open(folder / f"large.{lang}.gz", "wt", 1, "utf-8") as file:
            file.writelines(lines)


def _read(plan: Plan, name: str) -> list[list[str]]:
    segments = Corpus(built(plan, plan.corpora.imported(name))).segments()
    # fairseq-preprocess would split a piece at a no-break space.
    return [[" ".join(text.split()) for text in s.texts] for s in segments if not s.heading]


def whole_pairs(plan: Plan, name: str, langs: Sequence[str]) -> list[Sequence[str]]:
    """A dev set's lines that have text on both sides."""
    segments = Corpus(built(plan, plan.corpora.with_sections(name))).segments(langs)
    return [segment.texts for segment in segments if all(segment.texts)]


def built(plan: Plan, wanted: Artefact[Spec]) -> Path:
    build(plan, [wanted])
    return wanted.folder


def build(plan: Plan, wanted: Iterable[Artefact[Spec]]) -> None:
    """One job to a core. The models are small, so they share a GPU if there is one."""
    missing = [artefact for artefact in with_upstream(wanted) if not artefact.manifest.exists()]
    jobs: dict[Artefact[Spec], Future[None]] = {}
    cores = Semaphore(len(os.sched_getaffinity(0)))

    def make(artefact: Artefact[Spec]) -> None:
        for source in set(artefact.upstream()).intersection(missing):
            jobs[source].result()
        with cores:
            print(f"making {artefact.stage.name}/{artefact.folder.name}", file=sys.stderr)
            run_step(plan, artefact, "--gpus=1")

    with ThreadPoolExecutor(len(missing) or 1) as pool:
        for artefact in missing:
            jobs[artefact] = pool.submit(make, artefact)
    for job in jobs.values():
        job.result()


def run_step(plan: Plan, artefact: Artefact[Spec], *options: str) -> Run:
    plan.store.write_spec(artefact)
    step = ["-m", "mtadapt", "step", artefact.manifest, "--log", os.devnull, *options]
    return run(sys.executable, *step)


def run_step_again(plan: Plan, artefact: Artefact[Spec]) -> Run:
    shutil.rmtree(artefact.folder, ignore_errors=True)
    return run_step(plan, artefact)


def binarise(
    fairseq: Fairseq,
    splits: Mapping[str, Sequence[Iterable[Sequence[int]]]],
    symbols: Symbols,
    folder: Path,
) -> list[str]:
    """Give stock fairseq our very ids, each spelt as its number. Returns its data arguments."""
    sides = ["source", "target"]
    for side, spellings in zip(sides, symbols, strict=True):
        write_lines(folder / f"dict.{side}", (f"{n} 1" for n in range(UNK + 1, len(spellings))))
    for split, both in splits.items():
        for side, sentences in zip(sides, both, strict=True):
            write_lines(folder / f"{split}.{side}", (" ".join(map(str, ids)) for ids in sentences))
    langs = ["--source-lang=source", "--target-lang=target"]
    shutil.rmtree(folder / "binary", ignore_errors=True)
    fairseq(
        "preprocess",
        *langs,
        *(f"--{split}pref={folder / split}" for split in splits),
        f"--srcdict={folder / 'dict.source'}",
        f"--tgtdict={folder / 'dict.target'}",
        f"--destdir={folder / 'binary'}",
    )
    return [str(folder / "binary"), *langs]
