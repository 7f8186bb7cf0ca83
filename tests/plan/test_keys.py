"""Which edits train again, by comparing the keys of the study's models."""

import os
import shutil
import time

import pytest

from mtadapt.plan.plan import Plan
from mtadapt.stages.sources import SynthesiseSpec
from mtadapt.store.digests import DigestCache
from mtadapt.store.specs import Context, OffIfEmpty
from mtadapt.store.store import Store
from projects import CHECKOUT

MEMORY = {"path": "own.{lang}", "langs": ["en", "fr"]}


def keys(plan):
    return {name: plan.models.model(system).key for name, system in plan.trained.items()}


def retrained(before, after):
    return sorted(name for name in before if before[name] != after[name])


@pytest.fixture
def study(project):
    project.write_sample("own", 1, 3)
    project.write_sample("other", 2, 3)
    return project.configure(budget="demo", corpora={"mlia": MEMORY})


OTHER = {**MEMORY, "path": "other.{lang}"}


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        ({}, []),
        ({"resources": {"threads": 7, "gpus": 3, "save_every_minutes": 1}}, []),
        ({"site": {"gpu_partition": "big", "max_memory_mb": 5}, "mirror": "."}, []),
        ({"systems": {"TE2": {"decode": {"beam": 8}}, "F1": {"decode": {"beam": 2}}}}, []),
        ({"tables": {"new": {"systems": ["TE2", "F0"], "tests": ["medline19"]}}}, []),
        (
            {
                "corpora": {"exam": {**OTHER, "role": "test"}},
                "tables": {"new": {"systems": ["TE2"], "tests": ["exam"]}},
            },
            [],
        ),
        ({"systems": {"TE2": {"training": {"lr": 0.005}}}}, []),
        ({"systems": {"TE2": {"training": {"lr": 0.001}}}}, ["TE2", "TE3"]),
        (
            {
                "corpora": {"new": OTHER},
                "systems": {"TE3": {"train": ["new", "cochrane", "medline_en_fr"]}},
            },
            ["TE3"],
        ),
        (
            {"corpora": {"backtranslated_fr": {"translate": {"decode": {"beam": 1}}}}},
            ["E2", "E3", "TE", "TE2", "TE3", "TE5"],
        ),
    ],
)
def test_what_an_edit_trains_again(study, edit, expected):
    before = keys(study.plan())
    assert retrained(before, keys(study.configure(edit).plan())) == expected


def test_the_order_of_keys_does_not_matter(project):
    def reverse(value):
        return {k: reverse(value[k]) for k in reversed(value)} if isinstance(value, dict) else value

    before = keys(project.tiny().plan())
    project.config = reverse(project.config)
    assert keys(project.plan()) == before


def test_another_study_disturbs_nothing(study, tmp_path, monkeypatch):
    studies = shutil.copytree(CHECKOUT / "studies", tmp_path / "studies")
    (studies / "another.yaml").write_text("""
protect: [held_out]
training: {label_smoothing: 0.3}
cleaning: {max_words: 20}
corpora: {held_out: {path: "other.{lang}", langs: [en, fr], role: dev}}
systems: {X: {direction: en-fr, train: [medline], dev: [held_out]}}
""")
    monkeypatch.chdir(study.folder)
    both = keys(Plan.load(study.config, studies, study / "results"))
    assert "X" in both
    assert retrained(keys(study.plan()), both) == []


def test_a_corpus_counts_by_its_content_and_not_its_time(project):
    project.write_sample("own", 1, 3)
    project.configure(corpora={"general_en_fr": {**MEMORY, "domain": "out"}})
    before = keys(project.plan())
    (project / "own.fr").touch()
    assert retrained(before, keys(project.plan())) == []
    project.write("own.fr", (project / "own.fr").read_text().replace("e", "a", 1))
    os.utime(project / "own.fr", (0, 0))
    assert retrained(before, keys(project.plan())) == [
        *("E4", "E4_general", "F4", "F4_general"),
        *("TE1", "TE2", "TE3", "TE4", "TE5", "TF1", "TF2", "TF3"),
    ]


def test_a_cached_digest_does_not_survive_an_edit_that_keeps_size_and_time(tmp_path):
    corpus = tmp_path / "corpus"
    corpus.write_text("one")
    stat = corpus.stat()
    time.sleep(2.1)  # Younger files are not cached.
    cache = DigestCache(tmp_path / "cache.json")
    first = cache.digest(corpus)
    cache.save()
    assert first in (tmp_path / "cache.json").read_text()
    corpus.write_text("two")
    os.utime(corpus, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    assert DigestCache(tmp_path / "cache.json").digest(corpus) != first


@pytest.mark.parametrize(("protect", "expected"), [(True, ["mine"]), (False, [])])
def test_a_users_new_test_set_retrains_only_if_protected(project, protect, expected):
    before = keys(project.tiny().plan())
    project.write_sample("other", 9, 1)
    project.configure(corpora={"new": {**OTHER, "role": "test", "protect": protect}})
    assert retrained(before, keys(project.plan())) == expected


def test_a_renamed_system_finds_its_folder(project):
    folder = project.tiny().build("models/mine/model.pt", last_step=False).parent
    project.config["systems"] = {"renamed": project.config["systems"]["mine"]}
    del project.config["tables"]
    plan = project.plan()
    assert plan.models.model(plan.trained["renamed"]).folder == folder


def test_a_setting_that_is_off_and_the_context_change_no_key(tmp_path):
    class Later(SynthesiseSpec):
        limit: int | None = None
        shuffled: OffIfEmpty[bool] = False
        label: Context[str] = "any"

    store, values = Store(tmp_path), {"topic": "general", "documents": 1, "seed": 1}
    values |= {"format": "plain", "langs": ["en"]}
    released = store.add("a", SynthesiseSpec(**values))
    assert store.add("b", Later(**values)) is released
    assert store.add("b", Later(**values, limit=0)) is not released
    assert store.add("b", Later(**values, shuffled=True)) is not released
