"""The rows of the pretrained models run, on a tiny one and a few synthetic pairs."""

import re

import pytest

from benchmarks import translation_turns
from benchmarks.real_models import (
    embedding,
    fine_tuning,
    inputs,
    memory,
    scaling,
    serving,
    sharing,
    study,
    translating,
    whole_runs,
)
from mtadapt.models.bundle import Bundle
from mtadapt.plan import targets
from prerequisites import needs
from projects import Project, needs_real_corpora
from tiny_pretrained import save_tiny


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("tiny"))
    project.write_sample("sample", 1, 20)
    pairs = dict.fromkeys(zip(project.lines("sample.en"), project.lines("sample.fr"), strict=True))
    return inputs.Model("tiny", str(save_tiny("t5", project / "t5")), 12, 3), list(pairs)


@pytest.fixture
def model(tiny, results, monkeypatch):
    model, pairs = tiny
    monkeypatch.setattr(inputs, "MODELS", {"cpu": [model]})
    monkeypatch.setattr(inputs, "PAIRS_FOR_MEMORY", 12)
    monkeypatch.setattr(
        inputs, "_spelt", lambda *asked: pairs[:40] if asked[-1] == inputs.DEV_TEXTS else pairs[40:]
    )
    for module in (inputs, whole_runs):
        monkeypatch.setattr(module, "RESULTS", results)
    return model


def test_fine_tuning(model, setup, monkeypatch):
    # As on a card, with a first epoch that is not timed.
    monkeypatch.setattr(inputs, "MODELS", {"cpu": [model._replace(epochs=2)]})
    assert [(row.stage, row.agrees) for row in fine_tuning.rows(setup)] == [
        ("full_tiny_cpu", True),
        ("lora_tiny_cpu", True),
    ]


def test_translating_and_serving(model, setup):
    found = [*translating.rows(setup), *serving.rows(setup)]
    assert [row.agrees for row in found] == [True] * 4


@needs(sharing.CATALOGUE.exists(), "Git's French catalogue")
def test_sharing_a_server(model, setup, monkeypatch):
    sizes = {"FILE_LINES": 20, "SENTENCES": 1, "CORRECTIONS": 2, "DEV_PAIRS": 4}
    for name, size in (sizes | {"STREAMS": ["messages"]}).items():
        monkeypatch.setattr(sharing, name, size)
    beside, learning = sharing.rows(setup)
    assert "beside 20 lines" in beside.details
    assert learning.agrees and "has 4 correction(s)" in learning.details


def test_adapting(model, setup):
    (adapted,) = whole_runs.rows(setup)
    assert adapted.agrees and "24 pairs and 6 test lines" in adapted.details


def test_the_study_is_planned_as_configured_and_a_run_is_rated(model, setup, project, monkeypatch):
    plan = project.configure(study.config(model.source, "bfloat16", setup)).plan()
    assert plan.trained[study.SYSTEM].decode.precision == "bfloat16"
    assert targets.resolve(plan, f"scores/{study.SYSTEM}/{study.TEST}.json")
    lines = inputs.written(inputs.dev_pairs(model, setup, 3), setup.scratch / "lines")
    untrained = {
        "systems": {study.SYSTEM: {"like": "parent"}},
        "corpora": {study.TEST: {"path": lines, "role": "test"}},
    }
    monkeypatch.setattr(study, "config", lambda *_: inputs.config_of(model, setup, untrained))
    score, speed = study.rows(setup)
    assert score.ratio < 0.1 and "against the published 38.7" in score.details
    assert speed.stage == "study_time_cpu" and speed.ratio > 0


@pytest.mark.parametrize(
    ("possible", "overflows", "expected"),
    [
        (["float32", "float16", "bfloat16"], False, "float16"),
        (["float32", "float16", "bfloat16"], True, "bfloat16"),
        (["float32", "float16"], True, "float32"),
    ],
)
def test_a_card_translates_in_its_best_16_bits(
    model, setup, monkeypatch, possible, overflows, expected
):
    monkeypatch.setattr(translation_turns, "precisions_on", lambda _: possible)
    monkeypatch.setattr(Bundle, "overflows_float16", overflows)
    assert translation_turns.best_precision(inputs.bundle_of(model, setup), setup) == expected


def test_a_cold_start_that_translates_otherwise_gets_no_ratio(model, setup):
    """A random model never ends a sentence, and the two sides stop it at different lengths."""
    (started,) = whole_runs.cold_rows(setup)
    assert (started.agrees, started.ratio) == (False, None) and started.peer_mb


def test_memory_and_scaling(model, setup):
    training = {"max_updates": 4, "batch_tokens": 100}
    resident, peak = memory.measure(model, "lora", training, False, setup)
    assert len(resident) == 4 and max(resident) <= peak
    assert list(scaling.measure(model, 2, setup)) == ["training on 24 pairs", "translating 6 lines"]


@needs_real_corpora
def test_embedding(setup, monkeypatch):
    small = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    monkeypatch.setattr(embedding, "PAIRS", {"cpu": 6})
    rows = list(embedding.rows(setup._replace(sentence_model=small)))
    assert [row.stage for row in rows] == ["embedding_cpu", "embedding_int8_cpu"]
    assert all(row.agrees and re.match("6 pairs .* 100.0% get", row.details) for row in rows)
