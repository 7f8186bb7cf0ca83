"""Edits and their undoing through the real DAG, and the commands that review a store."""

import re
import shutil
from xml.etree import ElementTree

import pytest

from mtadapt.errors import UserError
from mtadapt.store import locks
from mtadapt.store.files import read_manifest
from prerequisites import needs_graphviz
from projects import Project

TABLE = "results/tables/mine.tsv"
FAMILY = {
    "systems": {"child": {"from": "mine"}, "grandchild": {"from": "child"}},
    "tables": {"mine": {"systems": ["mine", "child", "grandchild"]}},
}
NEW_RATE = ["--config", "systems={child: {training: {lr: 0.001}}}"]


def updates_trained(printed):
    found = re.findall(r"\[train (\w+)\] selected update \d+ of (\d+)", printed)
    return {name: int(count) for name, count in found}


def status(project, *arguments):
    lines = filter(None, project.mtadapt("status", TABLE, *arguments).splitlines()[1:])
    return {line.split()[0]: " ".join(line.split()[1:]) for line in lines}


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("reruns")).tiny(FAMILY)
    project.make(TABLE)
    for name in ("mine", "child", "grandchild"):
        assert project.json(f"results/models/{name}/bundle.json")["updates"] == 6
    return project


@pytest.fixture
def built(original, tmp_path):
    """A copy in another place, without Snakemake's own records."""
    ignore = shutil.ignore_patterns(".snakemake")
    moved = Project(
        shutil.copytree(original.folder, tmp_path / "moved", symlinks=True, ignore=ignore)
    )
    return moved.configure(original.config)


def test_moving_touching_and_commenting_rerun_nothing(built):
    for path in built.folder.glob("*.??"):
        path.touch()
    built.write("config.yaml", "# A comment\n" + (built / "config.yaml").read_text())
    assert "Nothing to be done" in built.snakemake(TABLE, "--set-threads", "train=2")
    assert (built / "results/models/child/model.pt").resolve().is_relative_to(built.folder)


def test_a_learning_rate_its_undoing_and_pruning(built):
    link = built / "results/models/grandchild/model.pt"
    first = link.resolve()
    due = status(built, *NEW_RATE)
    assert due["mine"].startswith("done 6 ")
    assert due["child"] == "due training.lr: 0.005 -> 0.001"
    assert due["grandchild"] == "due training.lr: 0.005 -> 0.001; child changes"

    assert updates_trained(built.snakemake(TABLE, *NEW_RATE)) == {"child": 6, "grandchild": 6}
    second = link.resolve()
    assert second != first
    assert status(built)[TABLE].startswith("is out of date")
    assert "rule train:" not in built.snakemake(TABLE)
    assert link.resolve() == first
    assert status(built)[TABLE] == "is up to date."

    listed = [line.split()[:3] for line in built.mtadapt("runs").splitlines()]
    assert [second.parent.name, "done", "no"] in listed
    assert [first.parent.name, "done", "yes"] in listed
    assert "Nothing was deleted" in built.mtadapt("prune")
    with locks.share(built / "results/store"):
        assert "Snakemake is running" in built.mtadapt("prune", "--delete", fails=True)
    assert "is in use" in built.mtadapt("prune", first.parent.name, "--delete", fails=True)
    unused = [words[0] for words in listed if words[1:] == ["done", "no"]]
    with locks.working_in(second.parent):
        assert "is in use" in built.mtadapt("prune", *unused, "--delete", fails=True)
    built.mtadapt("prune", "--delete")
    assert len(list(built.folder.glob("results/store/train/*/model.pt"))) == 5
    built.mtadapt("prune", *unused, "--delete")
    assert len(list(built.folder.glob("results/store/train/*/model.pt"))) == 3
    assert "Nothing to be done" in built.snakemake(TABLE)


def test_a_dry_run_at_another_budget_leaves_all_as_it_was(built):
    assert "rule train:" in built.snakemake(TABLE, "-n", "--config", "budget=laptop")
    assert "Nothing to be done" in built.snakemake(TABLE)


def test_a_beam_size_decodes_again_and_trains_nothing(built):
    built.configure(systems={"grandchild": {"decode": {"beam": 2}}})
    assert status(built)[TABLE] == "still needs these jobs: decode 1, score 1, table 1."
    printed = built.snakemake(TABLE)
    assert "rule decode:" in printed
    assert "rule train:" not in printed


def test_pruning_says_when_it_removes_targets(built):
    built.configure(systems={"grandchild": {"decode": {"beam": 2}}})
    printed = built.mtadapt("prune", "--delete")
    assert "(decode 1, score 1, table 1)" in printed
    assert "6 target(s) pointed there" in printed


def test_a_table_is_shown_from_another_folder(original, project):
    assert "grandchild" in project.mtadapt("show", TABLE, "--directory", original.folder)
    assert "There is no file results/tables/mine.tsv" in project.mtadapt("show", TABLE, fails=True)


def test_a_manifest_that_snakemake_deleted_costs_no_work(built):
    model = (built / "results/models/mine/model.pt").resolve()
    written = model.stat().st_mtime_ns
    assert updates_trained(built.snakemake("results/models/mine/model.pt", "--forceall")) == {}
    assert model.stat().st_mtime_ns == written


def test_status_names_the_file_or_corpus_behind_a_change(built):
    built.write_sample("extra", 7, 2)
    built.configure(
        corpora={"extra": {"path": "extra.{lang}", "langs": ["en", "fr"]}},
        systems={"grandchild": {"train": ["notes", "extra"]}},
    )
    assert status(built)["grandchild"] == "due extra added"
    built.write("notes.fr", (built / "notes.fr").read_text().replace("e", "a", 1))
    assert status(built)["mine"] == "due notes.fr has changed"


def test_a_finished_run_keeps_only_the_best_and_the_last(original):
    folder = (original / "results/models/child/model.pt").resolve().parent
    assert sorted(path.name for path in folder.rglob("*.pt")) == ["last.pt", "model.pt"]


def test_a_later_format_is_refused_plainly(tmp_path):
    (tmp_path / "bundle.json").write_text('{"format": 99}')
    with pytest.raises(UserError, match="from a later release"):
        read_manifest(tmp_path / "bundle.json")


@needs_graphviz
def test_the_graph_shows_parents_and_back_translators(project):
    project.mtadapt("graph", "results/tables/table6.tsv", "-o", "systems.svg")
    titles = {e.text for e in ElementTree.parse(project / "systems.svg").findall(".//{*}title")}
    assert {"TE1->TE2", "F1->corpus backtranslated_fr", "corpus backtranslated_fr->TE5"} <= titles
    assert "E4" not in titles
    assert "backtranslate" in project.snakemake("results/tables/table6.tsv", "--rulegraph")
