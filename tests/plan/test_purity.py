"""A plan is a function of the config and its files."""

import shutil
import subprocess
from contextlib import chdir
from graphlib import TopologicalSorter

import grimp
import pytest

from forked import run_mtadapt, run_snakemake
from mtadapt.plan import targets
from mtadapt.store import digests
from projects import Project

TABLE = "results/tables/mine.tsv"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """Its table is built, on a set that is held out."""
    project = Project(tmp_path_factory.mktemp("built")).tiny(decode={"beam": 1})
    project.config["corpora"]["exam"] = {
        "select": {"from": "notes", "hold_out": 10},
        "role": "test",
    }
    project.configure().make(TABLE)
    return project


@pytest.fixture
def project(built, tmp_path, monkeypatch):
    # Or the digests of these new files would not be worth caching.
    monkeypatch.setattr(digests, "_SETTLING_NS", 0)
    folder = shutil.copytree(built.folder, tmp_path / "copy", symlinks=True)
    return Project(folder).configure(built.config)


def keys(project):
    plan = project.plan()
    with chdir(project.folder):
        for target in ("tables/mine.tsv", "audit.html", "report.html"):
            targets.resolve(plan, target)
    return [artefact.key for artefact in plan.store]


def snapshot(project):
    """Without Snakemake's own folder."""
    paths = (path for path in project.folder.rglob("*") if ".snakemake" not in path.parts)
    return {path: path.is_file() and (path.stat().st_mtime_ns, path.read_bytes()) for path in paths}


def grow_corpus(project):
    for lang in ("en", "fr"):
        project.write(f"notes.{lang}", "\n".join([*project.lines(f"notes.{lang}"), lang, ""]))


def test_planning_starts_no_process_and_writes_nothing(project, monkeypatch):
    first = keys(project)
    grow_corpus(project)
    before = snapshot(project)
    monkeypatch.setattr(subprocess, "Popen", lambda *given, **_: pytest.fail(f"started {given}"))
    assert keys(project) != first
    assert snapshot(project) == before


def test_commands_that_only_look_write_nothing(project):
    before = snapshot(project)
    assert run_mtadapt(project, "translate", "mine", "tune.en", "--lines")
    assert snapshot(project) == before
    grow_corpus(project)
    before = snapshot(project)
    assert "train" in run_snakemake(project, TABLE, "-n")
    assert " due " in run_mtadapt(project, "status")
    assert "training.lr" in run_mtadapt(project, "explain", "mine")
    assert snapshot(project) == before


@pytest.mark.parametrize("has_record", [True, False])
def test_the_keys_are_the_same_without_results(project, has_record):
    grow_corpus(project)
    if not has_record:
        shutil.rmtree(project / "splits")
    before = keys(project)
    shutil.rmtree(project / "results")
    assert keys(project) == before


def test_a_real_run_caches_the_digests_of_its_files(project):
    project.build("corpora/notes/cleaned.en")
    assert "notes.en" in project.json("results/store/digests.json")["files"]


def test_the_plan_has_no_import_circle_not_even_for_types():
    graph = grimp.build_graph("mtadapt", cache_dir=None)
    modules = graph.find_descendants("mtadapt.plan")
    imports = {name: graph.find_modules_directly_imported_by(name) & modules for name in modules}
    order = list(TopologicalSorter(imports).static_order())
    assert order.index("mtadapt.plan.planner") < order.index("mtadapt.plan.plan")
