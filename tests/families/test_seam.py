"""A decoder-only family gets every method, with no edit outside its folder."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

import mtadapt.families
from mtadapt.config.families import declaration_of, family_names
from mtadapt.errors import UserError
from mtadapt.installation import PACKAGE
from mtadapt.models.torch_files import read_tensors
from projects import Project

TRAINING = {"max_updates": 40, "validate_every": 20, "lr": 0.02, "select": "loss"}
AVERAGING = {"average_last": 2, "average_every": 2}
SYSTEMS = {
    "toy": {"like": "mine", "family": "language_model", "training": TRAINING},
    "child": {"from": "toy", "training": {"max_updates": 4, "lr": 0.002, **AVERAGING}},
    "wrecked": {"from": "toy", "training": {"max_updates": 2, "lr": 5}},
    "primed": {
        "from": "toy",
        "train": ["notes", "back"],
        "tags": ["bt"],
        "priming": {},
        "training": {"max_updates": 2, "select": "bleu"},
        "decode": {"min_sim": -1},
    },
    "reverse": {"like": "toy", "direction": "fr-en"},
    "pair": {"members": ["toy", "child"]},
}


@pytest.fixture(scope="module")
def toys(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        paths = [*mtadapt.families.__path__, str(Path(__file__).parent)]
        patch.setattr(mtadapt.families, "__path__", paths)
        project = Project(tmp_path_factory.mktemp("toys"))
        project.write_sample("mono", 5, 2)
        corpora = {
            "mono": {"path": "mono.fr", "langs": ["fr"]},
            "back": {"translate": {"from": ["mono"], "with": "reverse"}},
        }
        table = {"systems": ["toy", "child", "pair"], "tests": ["exam"]}
        project.tiny(corpora=corpora, systems=SYSTEMS, tables={"toys": table})
        # The toy's answers are short, so it translates any longer line again, unprimed.
        for lang, line in (("en", "The zoo is new."), ("fr", "Le zoo est neuf.")):
            project.write(f"exam.{lang}", "\n".join([*project.lines(f"exam.{lang}"), line, ""]))
        yield project


def losses(project, system):
    manifest = project.manifest(system)
    return {validation["step"]: validation["loss"] for validation in manifest["validations"]}


def test_it_learns_and_a_child_starts_where_its_parent_ended(toys):
    parent, child = losses(toys, "toy"), losses(toys, "child")
    assert parent[40] < parent[20] - 0.1
    assert child[0] == pytest.approx(parent[40], abs=1e-3)
    assert child[4] == pytest.approx(child[0], abs=0.3)
    assert "optimizer" not in read_tensors(toys.build("models/toy/model.pt"))


def test_a_new_version_trains_only_its_familys_models_again(toys, monkeypatch):
    def trained():
        models = (toys.build(f"models/{name}/model.pt").resolve() for name in ("toy", "mine"))
        return [model.stat().st_ino for model in models]

    toy, other = trained()
    edited = replace(declaration_of("language_model"), version=2)
    monkeypatch.setattr("mtadapt.families.language_model.DECLARATION", edited)
    toy_now, other_now = trained()
    assert toy_now != toy and other_now == other


def test_a_child_that_does_worse_keeps_its_parents_weights(toys):
    parent, child = (toys.build(f"models/{name}/model.pt") for name in ("toy", "wrecked"))
    assert child.read_bytes() == parent.read_bytes()


def test_it_is_scored_in_a_table_alone_and_as_an_ensemble(toys):
    rows = toys.table(toys.build("tables/toys.tsv"))
    assert [row["id"] for row in rows] == ["toy", "child", "pair"]
    for system in ("toy", "pair"):
        path = toys.build(f"translations/{system}/exam.txt")
        assert toys.json(path.with_suffix(".json"))["engine"] == "language_model"
        assert toys.json(toys.build(f"scores/{system}/exam.json"))["chrf"] > 3


@pytest.mark.parametrize("system", ["primed", "pair"])
def test_its_export_translates_as_its_table_does(toys, tmp_path, system):
    path = toys.build(f"translations/{system}/exam.txt")
    if system == "primed":
        assert toys.json(path.with_suffix(".json"))["priming"]["primed"]
    toys.export(system, tmp_path / "out")
    assert "torch" in (tmp_path / "out/requirements.txt").read_text()
    translated = mtadapt.load(tmp_path / "out").translate((toys / "exam.en").read_text(), "lines")
    assert translated == path.read_text()


@pytest.mark.parametrize(
    ("recipe", "message"),
    [
        ({"members": ["mine", "toy"]}, "'mine' and 'toy' differ in `family`"),
        ({"from": "mine", "family": "language_model"}, "other.family differs from that of its par"),
        ({"like": "mine", "family": "farseq"}, "did you mean 'fairseq'"),
        ({"like": "toy", "training": {"fairseq": {"lr": 1}}}, "this is no fairseq model"),
        ({"from": "toy", "priming": {"retriever": "encoder"}}, "'toy' has no encoder"),
        (
            {
                "direction": "en-fr",
                "family": "language_model",
                "checkpoint": "a",
                "vocabulary": "b",
            },
            "language_model takes no `checkpoint`",
        ),
    ],
)
def test_what_a_family_cannot_do_is_refused_before_any_job(toys, project, recipe, message):
    systems = {"toy": SYSTEMS["toy"], "other": recipe}
    with pytest.raises(UserError, match=message):
        project.tiny(systems=systems).build("translations/other/exam.txt")
    assert not list(project.folder.rglob("usage.json"))


def test_nothing_outside_a_familys_folder_tests_its_name():
    quoted = "|".join(f'"{name}"' for name in family_names())
    name = rf"(?:{quoted}|[A-Z]+_FAMILY\b)"
    comparison = re.compile(rf"(?:[=!]=|\bin [(\[{{]) ?{name}|{name} [=!]=")
    assert comparison.search('if bundle.family_name != "fairseq":')
    found = [
        f"{path.relative_to(PACKAGE)}: {line.strip()}"
        for path in PACKAGE.rglob("*.py")
        if PACKAGE / "families" not in path.parents
        for line in path.read_text().splitlines()
        # The default family is left out of keys, which are older than families.
        if comparison.search(line) and not line.startswith("FamilyName =")
    ]
    assert not found
