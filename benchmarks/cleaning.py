"""Our cleaning job against OpusFilter, and against the fastText calls alone."""

import filecmp
import os
import time
from collections.abc import Iterator
from pathlib import Path

import fasttext
import yaml

from benchmarks.inputs import LANGS, built, large_plan, run_step_again
from benchmarks.measuring import PEER_PYTHON, PEERS, Row, Setup, row, run
from benchmarks.processes import apart
from mtadapt.corpora.corpus import Corpus, text_file
from mtadapt.stages.corpora import CleanSpec
from mtadapt.store.files import Json

PAIRS = 50_000


def rows(setup: Setup) -> Iterator[Row]:
    plan = large_plan(PAIRS, setup.mirror, setup.scratch)
    usual = plan.cleaned("large")
    built(plan, usual)
    spec = usual.spec
    assert isinstance(spec, CleanSpec) and spec.language_id
    source, model = spec.corpus.folder, spec.language_id.path
    # OpusFilter cannot protect test sets. Our time includes that, but the pairs compared do not.
    spec = spec.model_copy(update={"protected": [], "protected_ids": []})
    unprotected = built(plan, plan.store.add("unprotected", spec))
    unjudged = plan.store.add("unjudged", spec.model_copy(update={"language_id": None}))
    config = setup.scratch / "opusfilter.yaml"
    config.write_text(yaml.safe_dump(_config(source, model, spec.settings(), setup.scratch)))
    command = [PEER_PYTHON.with_name("opusfilter"), "--overwrite", config]
    ours, theirs, bare = [], [], []
    for _ in range(setup.rounds):
        ours.append(run_step_again(plan, usual))
        theirs.append(run(*command, env=os.environ | {"PYTHONPATH": str(PEERS)}).seconds)
        bare.append(apart(_time_fasttext, model, built(plan, unjudged))[0])
    same = all(
        filecmp.cmp(unprotected / text_file(lang), setup.scratch / f"kept.{lang}", shallow=False)
        for lang in LANGS
    )
    details = f"{Corpus(usual.folder).lines:,} of {PAIRS:,} pairs kept in {ours[-1].seconds:.1f} s"
    for stage, times, target in [("cleaning", theirs, 1.8), ("cleaning_vs_fasttext", bare, 0.8)]:
        ratios = [peer / run.seconds for peer, run in zip(times, ours, strict=True)]
        yield row(stage, ratios, target, ours[-1].megabytes, same, details)


def _config(source: Path, model: Path, settings: Json, folder: Path) -> Json:
    language = {"languages": LANGS, "model_path": str(model)}
    filters = [
        {
            "LengthFilter": {
                "min_length": settings["min_words"],
                "max_length": settings["max_words"],
            }
        },
        # It drops a ratio that equals the threshold, where we keep it.
        {"LengthRatioFilter": {"threshold": settings["max_ratio"] + 1e-9}},
        {"ForeignFilter": language, "module": "opusfilter_language"},
    ]
    texts = [str(source / text_file(lang)) for lang in LANGS]
    distinct, kept = ([f"{name}.{lang}" for lang in LANGS] for name in ("distinct", "kept"))
    steps = [
        {"type": "remove_duplicates", "parameters": {"inputs": texts, "outputs": distinct}},
        {"type": "filter", "parameters": {"inputs": distinct, "outputs": kept, "filters": filters}},
    ]
    return {"common": {"output_directory": str(folder)}, "steps": steps}


def _time_fasttext(model: Path, passed_other_filters: Path) -> float:
    identifier, seconds = fasttext.load_model(str(model)), 0.0
    for batch in Corpus(passed_other_filters).batches():
        for side in batch.sides:
            start = time.perf_counter()
            identifier.predict(side)
            seconds += time.perf_counter() - start
    return seconds
