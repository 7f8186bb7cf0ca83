"""Whole commands, with their start-up: from raw files to a score, and one sentence."""

import json
import shutil
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import mean, median

import yaml

from benchmarks.measuring import PEERS, RESULTS, Row, Run, Setup, row, run
from benchmarks.real_models import inputs
from benchmarks.real_models.fine_tuning import DEV_PAIRS, peer_settings, recipe
from benchmarks.real_models.inputs import Model
from mtadapt.store.files import read_manifest

MTADAPT, PEER = [sys.executable, "-m", "mtadapt"], [sys.executable, PEERS / "plain_transformers.py"]
SENTENCE = "The dose was doubled after two weeks."
SCALE = 2
"""Times the pairs and lines of the other rows, as start-up would outweigh so few."""
MOST_BLEU_APART = 1.0


def rows(setup: Setup) -> Iterator[Row]:
    for model in inputs.models(setup):
        yield _adapting(model, setup)


def cold_rows(setup: Setup) -> Iterator[Row]:
    for model in inputs.models(setup):
        files, project = inputs.published_files(model, setup), setup.scratch / model.name
        inputs.bundle_of(model, setup)
        configure(project, inputs.config_of(model, setup, {"pathvars": {"results": str(RESULTS)}}))
        text = setup.scratch / "sentence.txt"
        text.write_text(f"{SENTENCE}\n")
        ours, theirs = [], []
        for _ in range(setup.rounds):
            ours.append(run(*MTADAPT, "translate", "parent", text, "--threads=1", cwd=project))
            with text.open() as stream:
                theirs.append(run(*PEER, "translate", files, stdin=stream))
        agrees = ours[0].output.splitlines()[0] == theirs[0].output.splitlines()[-1]
        yield _row(f"cold_start_{model.name}_{setup.device}", ours, theirs, 3, agrees, "")


def _adapting(model: Model, setup: Setup) -> Row:
    """Both sides find the model downloaded. Ours has still to import it."""
    files, project = inputs.published_files(model, setup), setup.scratch / model.name
    pairs = inputs.training_pairs(model, setup, SCALE * model.pairs)
    held = inputs.dev_pairs(model, setup, DEV_PAIRS + SCALE * model.lines)
    texts = {"train": pairs, "dev": held[:DEV_PAIRS], "test": held[DEV_PAIRS:]}
    train, dev, test = (
        inputs.written(pairs, setup.scratch / name) for name, pairs in texts.items()
    )
    scoring = {
        "corpora": {"test": {"path": test, "role": "test"}},
        "systems": {"parent": {"pretrained": str(files)}},
    }
    ours, theirs, scores = [], [], []
    for seed in range(1, setup.rounds + 1):
        configure(
            project, inputs.config_of(model, setup, recipe("full", train, dev, seed), scoring)
        )
        ours.append(
            run(*MTADAPT, "run", "results/scores/child/test.json", "--cores=1", cwd=project)
        )
        updates = read_manifest(project / "results/models/child/bundle.json")["updates"]
        settings = peer_settings("full", len(pairs), updates, setup)._replace(seed=seed)
        stated = project / "settings.json"
        stated.write_text(json.dumps(settings._asdict()))
        theirs.append(run(*PEER, "adapt", files, stated, *(setup.scratch / name for name in texts)))
        score = read_manifest(project / "results/scores/child/test.json")["bleu"]
        scores.append((score, float(theirs[-1].output.split()[-1])))
        shutil.rmtree(project)
    own_bleu, peers_bleu = map(mean, zip(*scores, strict=True))
    details = (
        f"; {len(pairs):,} pairs and {len(texts['test'])} test lines; "
        f"BLEU {own_bleu:.2f} against {peers_bleu:.2f}"
    )
    agrees = own_bleu >= peers_bleu - MOST_BLEU_APART
    return _row(f"adapting_{model.name}_{setup.device}", ours, theirs, 1.5, agrees, details)


def configure(project: Path, config: object) -> None:
    project.mkdir(exist_ok=True)
    (project / "config.yaml").write_text(yaml.safe_dump(config))


def _row(
    stage: str, ours: Sequence[Run], theirs: Sequence[Run], target: float, agrees: bool, more: str
) -> Row:
    ratios = [peer.seconds / run.seconds for run, peer in zip(ours, theirs, strict=True)]
    mine, peers = (median(run.seconds for run in side) for side in (ours, theirs))
    details = f"{mine:.1f} s against {peers:.1f} s{more}"
    return row(stage, ratios, target, ours[-1].megabytes, agrees, details, theirs[-1].megabytes)
