"""Sweeps over several settings, and their winners."""

import re
from contextlib import chdir

import pytest

from mtadapt.cli.describing import describe
from mtadapt.errors import UserError, unknown

GRID = {"training.lr": ["1e-9", 0.02], "decode.beam": [1, 2]}


def swept(project, grid=GRID, **keys):
    sweep = {"system": "mine", "grid": grid, "winner": "best", "by": "chrf"}
    return project.tiny({"tables": {"grid": {"sweep": sweep, "tests": ["exam"]}}}, **keys)


def test_a_grid_has_a_column_for_each_setting_and_names_that_ignore_spelling(project):
    rows = swept(project).plan().layouts["grid"].rows
    assert [(row["id"], row["training.lr"], row["decode.beam"]) for row in rows] == [
        ("mine", "0.005", "4"),
        ("mine_lr_0p000000001_beam_1", "0.000000001", "1"),
        ("mine_lr_0p000000001_beam_2", "0.000000001", "2"),
        ("mine_lr_0p02_beam_1", "0.02", "1"),
        ("mine_lr_0p02_beam_2", "0.02", "2"),
    ]


def test_the_winner_on_dev_translates_and_is_a_parent(project):
    swept(
        project,
        training={"max_updates": 40, "validate_every": 40},
        systems={"mine": {"training": {"lr": 1e-8}}, "child": {"from": "best"}},
        tables={"after": {"systems": ["best", "child"], "tests": ["exam"]}},
    )
    with chdir(project.folder), pytest.raises(UserError, match="Run its sweep first"):
        describe(project.plan(), "best", None)
    project.make("tables/grid.tsv", "tables/after.tsv", "models/best/model.pt")
    rows = project.table("results/tables/grid.tsv")
    (winner,) = (row for row in rows if row["winner"])
    assert winner is max(rows, key=lambda row: float(row["tune_chrf"]))
    assert winner["training.lr"] == "0.02"
    for path in ("translations/{}/exam.txt", "models/{}/model.pt"):
        project.make(path.format(winner["id"]))
        ours, theirs = (project / "results" / path.format(name) for name in ("best", winner["id"]))
        assert ours.read_bytes() == theirs.read_bytes()
    assert [row["updates"] for row in project.table("results/tables/after.tsv")] == ["40", "80"]
    with chdir(project.folder):
        assert describe(project.plan(), "best", None).system == winner["id"]


@pytest.mark.parametrize(
    ("grid", "systems", "message"),
    [
        ({key: list(range(11)) for key in "ab"}, {}, "makes 121 systems, where 100 is the most"),
        ({"tags": [[], ["bt"]]}, {"child": {"from": "best"}}, "nothing can be built on 'best'"),
        (
            GRID,
            {"copy": {"like": "best"}},
            "systems.copy.like: the settings of 'best' are known only",
        ),
        (GRID, {"mine": {"from": "best"}}, "has a cycle"),
        (GRID, {"best": {"like": "mine"}}, "there is a system 'best' already"),
    ],
)
def test_a_sweep_that_cannot_work_is_refused_at_once(project, grid, systems, message):
    with pytest.raises(UserError, match=re.escape(message)):
        swept(project, grid, systems=systems).plan()


def test_lines_are_held_out_from_every_corpus_of_a_group(project):
    project.tiny(
        groups={"all": ["notes", "more"]},
        corpora={
            "more": {"path": "more.{lang}", "langs": ["fr", "en"]},
            "held": {"select": {"from": "all", "hold_out": 60}, "role": "test"},
        },
    ).write_sample("more", 9, 40)
    held = set(project.lines(project.build("corpora/held/imported.en")))
    for name in ("notes", "more"):
        assert held & set(project.lines(f"{name}.en"))
        assert not held & set(project.lines(project.build(f"corpora/{name}/cleaned.en")))


@pytest.mark.parametrize(
    ("typed", "known", "is_suggested"),
    [
        ("tbx", "tmx", False),
        ("cleaning", "encoding", False),
        ("rl", "lr", True),
        ("trian", "train", True),
    ],
)
def test_only_a_likely_slip_gets_a_suggestion(typed, known, is_suggested):
    assert ("did you mean" in unknown("key", typed, [known])) == is_suggested
