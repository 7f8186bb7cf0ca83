"""The benchmarks' bodies run, at a size that measures nothing, and find that both sides agree."""

import re
import sys

import pytest

from benchmarks import (
    architectures,
    decoding,
    encoding,
    fuzzy,
    pretrained,
    processes,
    search,
    training,
)
from benchmarks.measuring import PEERS, Setup
from mtadapt.models.protocols import Worker


@pytest.fixture
def setup(tmp_path, monkeypatch):
    """The peers that are fairseq and SentencePiece need no environment of their own."""
    for module in (processes, encoding):
        monkeypatch.setattr(module, "STOCK_FAIRSEQ", [sys.executable, PEERS / "stock_fairseq.py"])
    monkeypatch.setattr(encoding, "PEER_PYTHON", sys.executable)
    return Setup(None, 1, False, tmp_path)


def test_search(setup, monkeypatch):
    monkeypatch.setattr(search, "SIZES", {"shard": 300, "queries": search.QUERIES_AT_ONCE})
    (row,) = search.rows(setup)
    assert row.agrees and row.details.startswith("1,024 queries in 300 lines")


def test_training_and_decoding(setup, project, monkeypatch):
    system = {"E1": {"like": "mine", "training": {"max_updates": 60, "validate_every": 60}}}
    project.tiny(systems=system).build("models/E1/model.pt")
    monkeypatch.chdir(project.folder)
    for module in (training, decoding):
        monkeypatch.setattr(module, "public_plan", lambda *_: project.plan())
    monkeypatch.setattr(training, "ON_THE_CPU", {"base": (100, 40)})
    monkeypatch.setattr(decoding, "BATCH_TOKENS", {"cpu": [2048]})
    (trained,) = training.rows(setup)
    ours, theirs = map(float, re.search(r"loss (\S+) against (\S+),", trained.details).groups())
    assert ours == pytest.approx(theirs, rel=0.1)
    (decoded,) = decoding.compare_all({"decoding": "E1"}, 4, setup)
    assert decoded.agrees and decoded.details.startswith(f"{len(project.lines('tune.en'))} sent")


def test_encoding(setup, project, monkeypatch):
    plan = project.tiny(systems={"large": {"like": "mine"}}).plan()
    project.build("models/large/train.en")
    monkeypatch.setattr(encoding, "large_plan", lambda *_: plan)
    (row,) = encoding.rows(setup)
    assert row.agrees


def test_fuzzy(tmp_path, monkeypatch):
    monkeypatch.setattr(fuzzy, "QUERIES", 20)
    real = [[f"w{n + step}" for step in range(12)] for n in range(0, 90, 3)]
    *costs, nearest, _ = fuzzy.measure(real, 300, {"data": "none"}, tmp_path)
    assert [line.split()[0] for line in costs] == ["index_words", *fuzzy.TIMED]
    assert ": 100.0% of " in nearest


def test_rescoring_leaves_the_shifted_lines_and_the_apostrophes_out():
    references = [f"c’est la ligne {n} du test" for n in range(500)]
    outputs = [line.replace("’", "'") for line in references]
    outputs[431:453] = ["rien"] * 22
    released, unshifted, alike, both = pretrained.rescored(outputs, references)
    assert released < min(unshifted, alike) and max(unshifted, alike) < both == pytest.approx(100)


def test_architectures():
    found = architectures.rates(Worker(), ["deep", "hybrid"], "demo", 64, 2)
    assert {name: len(rates) for name, rates in found.items()} == {"deep": 2, "hybrid": 2}
