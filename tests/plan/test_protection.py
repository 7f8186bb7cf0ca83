"""Which dev and test sets each system's text is cleaned against."""

import pytest

from projects import OFFLINE, synthetic

EXAM = synthetic("general", 1, 9, role="test")
GERMAN = synthetic("general", 1, 9, ("en", "de"), role="test")


def unprotected(plan, system, test):
    exposed = plan.corpora.unprotected(plan.systems.translating(system, "systems"), test)
    return list(dict.fromkeys(ancestor.name for ancestor in exposed))


def model_key(project, system):
    plan = project.plan()
    return plan.models.model(plan.trained[system]).key


@pytest.fixture
def study(project):
    return project.configure(data="demo", studies=["lisn_biomedical"])


def test_a_users_copy_and_child_are_protected_and_a_studys_system_is_named(study):
    before = model_key(study, "E1")
    systems = {
        "copy": {"like": "E1", "training": {"lr": 0.01}},
        "child": {"from": "E1", "train": ["medline"]},
        "greedy": {"like": "E1", "decode": {"beam": 1}},
        "both": {"members": ["copy", "E0"]},
    }
    plan = study.configure(corpora={"exam": EXAM}, systems=systems).plan()
    assert {name: unprotected(plan, name, "exam") for name in systems} == {
        "copy": [],
        "child": ["E1"],
        "greedy": ["greedy"],
        "both": ["E0"],
    }
    for text in plan.corpora.text_of(plan.trained["copy"]):
        assert plan.corpora.with_sections("exam") in text.spec.protected
    assert model_key(study, "greedy") == model_key(study, "E1") == before


def test_the_seeds_of_a_studys_system_share_its_text(study):
    plan = study.configure(corpora={"exam": EXAM}, systems={"E1": {"seeds": [1, 2]}}).plan()
    first, second = (plan.corpora.text_of(plan.trained[name]) for name in ("E1", "E1_seed2"))
    assert first == second


def test_a_part_of_a_protected_set_is_protected(study):
    part = {"role": "test", "select": {"from": "medline20_en2fr", "sample": 5}}
    assert unprotected(study.configure(corpora={"part": part}).plan(), "E1", "part") == []


def test_a_system_is_protected_against_a_studys_set_that_it_is_scored_on(study):
    mine = {"direction": "en-fr", "train": ["medline"], "dev": ["medline18"]}
    assert unprotected(study.configure(systems={"mine": mine}).plan(), "mine", "medline20_en2fr")
    study.configure(tables={"mine": {"systems": ["mine"], "tests": ["medline20"]}})
    assert unprotected(study.plan(), "mine", "medline20_en2fr") == []


def test_every_row_of_compare_is_protected_against_a_further_set(project):
    names = ("general", "in_domain", "dev", "test")
    corpora = {name: synthetic("general", 2, seed) for seed, name in enumerate(names)}
    corpora |= {"exam": EXAM, "open": {**EXAM, "protect": False}}
    corpora["monolingual"] = synthetic("general", 2, 7, ["fr"])
    project.configure(OFFLINE, studies=["compare"], direction="en-fr", corpora=corpora)
    plan = project.plan()
    for name in (*plan.trained, "ensemble"):
        assert unprotected(plan, name, "exam") == []
    assert unprotected(plan, "fine_tuning", "open") == ["baseline", "fine_tuning"]


def test_a_german_set_changes_no_french_system(project):
    project.tiny(
        corpora={
            "english": synthetic("general", 2, 7, ["en"]),
            "forward": {"translate": {"from": ["english"], "with": "mine", "forward": True}},
        },
        vocabularies={"shared": {"learn_from": ["notes", "english"]}},
        systems={
            "mine": {"vocabulary": "shared"},
            "more": {"like": "mine", "train": ["notes", "forward"]},
        },
    )
    before = model_key(project, "more")
    held_out = {"role": "dev", "select": {"from": "german", "sample": 3}}
    project.configure(corpora={"german": GERMAN, "part": held_out})
    assert model_key(project, "more") == before
    reverse = synthetic("general", 1, 9, ("fr", "en"), role="test", direction="fr-en")
    assert model_key(project.configure(corpora={"reverse": reverse}), "more") != before
