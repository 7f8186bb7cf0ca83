"""`mtadapt explain` gives each setting's value, and the place that set it."""

import re

import pytest

from mtadapt.report.review.explanation import explanation

OWN = "your config: systems."


def explained(project, system):
    return {
        row["setting"]: (row["value"], row["from"]) for row in explanation(project.plan(), system)
    }


def test_each_layer_is_named_where_it_wins(project):
    systems = {"TE1": {"training": {"clip_norm": 2}}, "TE2": {"decode": {"beam": 8}}}
    found = explained(project.configure(systems=systems, training={"seed": 7}), "TE2")
    assert found["decode.beam"] == ("8", f"{OWN}TE2")
    assert found["training.clip_norm"] == ("2.0", f"{OWN}TE1")
    assert found["training.seed"] == ("7", "your config: training")
    assert found["training.lr"] == ("0.005", "studies/budgets/demo.yaml: training")
    assert found["training.max_updates"][1] == "studies/budgets/demo.yaml: fine_tuning"
    assert found["from"] == ("TE1", "studies/lisn_biomedical.yaml: systems.TE2")
    assert found["direction"] == ("en-fr", "studies/lisn_biomedical.yaml: systems.TE1")
    assert found["architectures.base.width"][1] == "studies/budgets/demo.yaml: architectures.base"
    assert found["training.fairseq"] == ("{}", "default")
    assert found["cleaning.max_ratio"] == ("3.0", "default")


def test_the_values_are_those_that_every_system_of_the_studies_trains_with(project):
    plan = project.plan()
    for name, system in plan.trained.items():
        shown = {row["setting"]: row["value"] for row in explanation(plan, name)}
        spec = plan.models.model(system).spec
        if system.lineage()[0].pretrained:
            assert system.pretrained or shown["training.max_updates"] == str(
                spec.training.max_updates
            )
            continue
        for key in ("lr", "max_updates", "validate_every", "optimizer", "dropout"):
            assert shown[f"training.{key}"] == str(getattr(spec.training, key))
        assert shown[f"architectures.{shown['architecture']}.width"] == str(spec.architecture.width)
        assert shown[f"vocabularies.{system.vocabulary}.size"] == str(spec.vocabulary.spec.size)


def test_what_follows_from_other_settings_says_so(project):
    systems = {"mine": {"seeds": [3, 4]}, "near": {"from": "mine", "adapt": {"to": "exam"}}}
    project.tiny(systems=systems)
    assert explained(project, "near")["training.max_epochs"] == ("2", "follows from `adapt`")
    assert explained(project, "mine")["training.seed"] == ("3", f"{OWN}mine")
    assert explained(project, "mine_seed4")["training.seed"] == ("4", "made by the seeds of mine")


def test_a_primed_system_shows_the_encoder_and_datastore_in_effect(project):
    primed = {"from": "mine", "priming": {}, "decode": {"store": ["all"]}}
    found = explained(project.tiny(groups={"all": ["notes"]}, systems={"primed": primed}), "primed")
    assert found["priming.encoder"] == found["priming.baseline"] == ("mine", "default")
    assert found["priming.store"] == ("[notes]", "default")
    assert found["decode.store"] == ("[notes]", f"{OWN}primed, as [all]")
    assert found["decode.primed"] == ("true", "default")
    idle = {"decode.primed", "decode.store", "decode.min_sim", "training.average_every"}
    assert not idle & explained(project, "mine").keys()


@pytest.mark.parametrize(
    ("system", "expected"),
    [
        ("pair", {"members": ("[mine, mine]", f"{OWN}pair"), "decode.beam": ("2", f"{OWN}mine")}),
        ("rival", {"outputs.exam": ("exam.fr", f"{OWN}rival")}),
        ("stock", {"checkpoint": ("notes.en", f"{OWN}stock"), "trusted": ("false", "default")}),
    ],
)
def test_a_system_that_is_not_trained_has_no_training_settings(project, system, expected):
    systems = {
        "mine": {"decode": {"beam": 2}},
        "pair": {"members": ["mine", "mine"]},
        "rival": {"outputs": {"exam": "exam.fr"}},
        "stock": {"checkpoint": "notes.en", "vocabulary": "theirs"},
    }
    theirs = {"dictionary": "tune.en", "bpe_codes": "tune.fr"}
    found = explained(
        project.tiny(direction="en-fr", systems=systems, vocabularies={"theirs": theirs}), system
    )
    assert found.items() >= expected.items()
    assert not [setting for setting in found if setting.startswith("training")]


def test_the_command_takes_snakemakes_config_and_names_a_mistake(project):
    printed = project.tiny().mtadapt("explain", "mine", "--config", "decode={beam: 9}")
    assert re.search(r"^decode\.beam +9 +your config: decode$", printed, re.MULTILINE)
    assert "did you mean 'mine'?" in project.mtadapt("explain", "mien", fails=True)
