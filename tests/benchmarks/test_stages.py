"""The rows of the small models run, at a size that measures nothing, and both sides agree."""

import re
from types import SimpleNamespace

import pytest

from benchmarks import (
    architectures,
    cleaning,
    decoding,
    encoding,
    ensembles,
    search,
    training,
    workflows,
)
from benchmarks.measuring import PEER_PYTHON, row
from mtadapt.models.protocols import Worker
from prerequisites import needs
from projects import CHECKOUT, needs_real_corpora


def test_two_sides_that_disagree_get_no_ratio():
    assert row("work", [2, 4, 3], 1.5, 10, True, "")[:5] == ("work", 3, 1.5, 2, 4)
    assert row("work", [2, 4, 3], 1.5, 10, False, "")[:5] == ("work", None, 1.5, None, None)


def test_search(setup, monkeypatch):
    monkeypatch.setattr(search, "LINES", 3000)
    monkeypatch.setattr(search, "QUERIES", 40)
    (found,) = search.rows(setup)
    assert found.agrees and found.details.startswith("40 queries in 3,000 lines")


def test_training_and_decoding(setup, project, monkeypatch):
    systems = {
        "E1": {"like": "mine", "training": {"max_updates": 60, "validate_every": 60}},
        "hybrid": {"like": "E1", "architecture": "recurrent"},
    }
    recurrent = {"encoder_layers": 1, "decoder_layers": 1, "recurrent_layers": 1, "chunk_size": 8}
    recurrent |= {"width": 16, "feed_forward": 16, "heads": 2}
    project.tiny(systems=systems, architectures={"recurrent": recurrent})
    for name in systems:
        project.build(f"models/{name}/model.pt")
    monkeypatch.chdir(project.folder)
    for module in (training, decoding, ensembles):
        monkeypatch.setattr(module, "public_plan", lambda *_, **__: project.plan())
    monkeypatch.setattr(training, "ON_THE_CPU", {"base": training.Size(100, 40, 20, 0.35)})
    monkeypatch.setattr(decoding, "BATCH_TOKENS", {"cpu": [2048]})
    trained, share = training.rows(setup)
    assert (share.stage, share.target) == ("training_cpu_base_share", 0.35)
    ours, theirs = map(float, re.search(r"loss (\S+) against (\S+),", trained.details).groups())
    assert ours == pytest.approx(theirs, rel=0.1)
    decoded = [*decoding.rows(setup), *ensembles.rows(setup)]
    assert len(decoded) == 5
    for found in decoded:
        assert found.agrees and found.details.startswith(f"{len(project.lines('tune.en'))} sent")


def test_encoding(setup, project, monkeypatch):
    def large_plan(*arguments):
        project.tiny(systems={"large": {"like": "mine"}}, subwords={"method": arguments[-1]})
        project.build("models/large/train.en")
        return project.plan()

    monkeypatch.setattr(encoding, "large_plan", large_plan)
    assert [found.agrees for found in encoding.rows(setup)] == [True, True]


@needs_real_corpora
@needs(PEER_PYTHON.exists(), "OpusFilter, from `make .peers/installed`")
def test_cleaning(setup, monkeypatch):
    monkeypatch.setattr(cleaning, "PAIRS", 300)
    assert [found.agrees for found in cleaning.rows(setup)] == [True, True]


def test_a_workflow_is_timed_against_the_release(setup, monkeypatch):
    monkeypatch.setattr(workflows, "TABLE", "results/corpora/medline/imported.en")
    # A clone need not have the history.
    monkeypatch.setattr(workflows, "_release", lambda _: CHECKOUT)
    demo, again = workflows.demo_rows(setup)
    assert demo.agrees and demo.ratio > 0 and again.agrees


def test_architectures_are_rated_by_their_own_updates_after_the_first(monkeypatch):
    seconds = [100, 100, 1, 2, 4, 8]
    clock = iter([moment for taken in seconds for moment in (0, taken)])
    monkeypatch.setattr(architectures, "time", SimpleNamespace(perf_counter=lambda: next(clock)))
    found = architectures.rates(Worker(), ["deep", "hybrid"], "demo", 64, 2)
    assert found == {"deep": [64, 16], "hybrid": [32, 8]}
