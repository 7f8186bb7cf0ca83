"""Which systems the `pretrained` keys reach, and with what settings."""

import pytest

from mtadapt.errors import UserError
from mtadapt.plan import targets
from mtadapt.report.review.explanation import explanation
from mtadapt.store.artefacts import with_upstream

STOCK = {
    "stock": {"direction": "en-fr", "pretrained": "maker/model"},
    "tuned": {"from": "stock", "train": ["notes"], "dev": ["tune"]},
}


def keys(plan):
    return {name: plan.models.model(system).key for name, system in plan.trained.items()}


def test_a_parent_reaches_only_its_direction_and_no_architectures_row(project):
    before = keys(project.plan())
    plan = project.configure(pretrained={"en-fr": "maker/model"}).plan()
    first = {name: system.lineage()[0].name for name, system in plan.trained.items()}
    assert {first[name] for name in ("E0", "E4", "TE1", "TE3")} == {"parent_en_fr"}
    assert (first["TE5"], first["TF3"]) == ("TE4", "TF1")
    after = keys(plan)
    assert all(after[name] == before[name] for name in ("TE4", "F1", "de_en_all_deep", "de_fr"))
    assert (
        plan.trained["TE1"].scope == project.configure(pretrained=None).plan().trained["TE1"].scope
    )


def test_one_name_serves_every_direction_and_is_fetched_once(project):
    plan = project.configure(studies=["lisn_news"], pretrained="maker/many").plan()
    assert plan.trained["fr_de_bt"].parent.name == "parent_fr_de"
    assert plan.trained["ecb_primed_ft"].lineage()[0].name == "parent_de_fr"
    assert sum(artefact.stage.name == "fetch_model" for artefact in plan.store) == 1


def test_a_name_can_hold_the_direction_and_must_reach_some_system(project):
    plan = project.configure(pretrained="maker/opus-{direction}").plan()
    assert plan.trained["F1"].parent.pretrained.name == "maker/opus-fr-en"
    assert not plan.trained["de_en_all_deep"].parent
    with pytest.raises(UserError, match="no study has a system for de-en"):
        project.configure(pretrained={"de-en": "maker/model"}).plan()


@pytest.mark.parametrize("budget", ["demo", "laptop", "gpu", "paper"])
def test_no_schedule_for_new_models_reaches_a_pretrained_one(project, budget):
    plan = project.configure(budget=budget, pretrained="maker/many").plan()
    for name in ("TE1", "TE2", "de_fr"):
        training = plan.trained[name].training
        assert training.relative_lr == 1.5e-3
        assert training.warmup_updates <= 500 and training.optimizer == "reset"


def test_the_strongest_layer_chooses_between_the_two_rates(project):
    relative = {"like": "tuned", "training": {"relative_lr": 0.01}}
    project.tiny(
        systems={**STOCK, "relative": relative},
        training={"lr": 1e-4, "fairseq": {"weight-decay": 0.1}},
    )
    tuned, relative = (project.plan().trained[name].training for name in ("tuned", "relative"))
    assert (tuned.lr, tuned.relative_lr, tuned.fairseq, relative.relative_lr) == (
        1e-4,
        None,
        {},
        0.01,
    )


def test_only_asking_for_the_pretrained_table_downloads_a_model(project):
    plan = project.plan()
    for target, fetches in (
        ("report.html", False),
        ("scores.tsv", False),
        ("tables/pretrained.tsv", True),
    ):
        behind = with_upstream([targets.resolve(plan, target).file.artefact])
        assert any(artefact.stage.name == "fetch_model" for artefact in behind) == fetches
    assert "pretrained" not in plan.usual_tables
    assert {"medline20", "published_medline20"} <= set(plan.layouts["pretrained"].header)


def test_a_config_that_only_the_pretrained_study_refuses_builds_the_other_tables(project):
    plan = project.configure(groups={"lissa": ["cochrane", "medical_fr"]}).plan()
    assert targets.resolve(plan, "tables/table6.tsv")
    with pytest.raises(UserError, match=r"t5_french\.select\.from: .* has no 'en' side"):
        targets.resolve(plan, "tables/pretrained.tsv")


def test_the_pretrained_study_trains_on_all_the_data_on_a_gpu(project):
    laptop, gpu = (project.configure(data="public", budget=b).plan() for b in ("laptop", "gpu"))
    assert set(laptop.trained["t5_base_full"].train) < set(gpu.trained["t5_base_full"].train)
    assert (
        laptop.catalogue["t5_pairs"].select.sample and not gpu.catalogue["t5_pairs"].select.sample
    )


@pytest.mark.parametrize(
    ("systems", "message"),
    [
        ({"stock": {"train": ["notes"]}}, "stock.train: a `pretrained` model is used as it is"),
        ({"stock": {"pretrained": "a b"}}, "'a b' is neither a folder"),
        ({"stock": {"pretrained": {"name": "a", "promt": "b"}}}, "did you mean 'prompt'"),
        ({"mine": {"training": {"lora": {}}}}, "mine.training.lora: only the descendants"),
        ({"tuned": {"from": "maker/model"}}, "one that has `pretrained: maker/model`"),
        ({"mine": {"family": "huggingface"}}, "name such a model with `pretrained:`"),
        ({"tuned": {"training": {"fairseq": {"a": 1}}}}, "this is no fairseq model"),
        ({"both": {"members": ["mine", "tuned"]}}, "differ in `family`"),
        (
            {
                "other": {"like": "stock", "pretrained": "b"},
                "both": {"members": ["other", "tuned"]},
            },
            "Give both the same pretrained parent",
        ),
    ],
)
def test_keys_that_do_not_fit_are_refused(project, systems, message):
    with pytest.raises(UserError, match=message):
        project.tiny({"systems": STOCK}, systems=systems).plan()


def test_a_sweep_of_a_stock_model_has_a_winner(project):
    sweep = {"system": "stock", "grid": {"decode.beam": [1, 2]}, "winner": "best"}
    tables = {"grid": {"sweep": sweep, "tests": ["exam"]}, "mine": {"systems": ["best"]}}
    systems = {"stock": {**STOCK["stock"], "dev": ["tune"]}}
    plan = project.tiny(systems=systems, tables=tables).plan()
    assert [row["id"] for row in plan.layouts["mine"].rows] == ["best"]


def test_explain_shows_the_priming_defaults_of_each_family(project):
    priming = {"recipe": "paper", "encoder": "mine"}
    systems = {
        "small": {"from": "mine", "priming": priming},
        "large": {"like": "tuned", "priming": priming},
        "fuzzy": {"like": "tuned", "priming": {"retriever": "fuzzy"}},
    }
    plan = project.tiny(systems=STOCK | systems).plan()
    keys = ("priming.share", "priming.batch_by", "priming.train_min_sim", "decode.min_sim")
    shown = {}
    for name in systems:
        values = {row["setting"]: row["value"] for row in explanation(plan, name)}
        shown[name] = [values[key] for key in keys]
    assert shown == {
        "small": ["both", "tokens", "null", "null"],
        "large": ["0.8", "pairs", "null", "auto"],
        "fuzzy": ["0.8", "pairs", "0.4", "auto"],
    }
