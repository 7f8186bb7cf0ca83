"""Exit 0 means that a target matches the config, whatever the times of the files say."""

import os
import shutil
import time

import pytest

from forked import run_mtadapt, run_snakemake
from projects import CHECKOUT, Project

TABLE = "results/tables/mine.tsv"
LINKS = (TABLE, "results/translations/mine/exam.txt", "results/models/mine/model.pt")


def places(project):
    return [os.readlink(project / link) for link in LINKS]


def test_the_links_that_tests_make_without_snakemake_are_snakemakes(stored):
    def links():
        return {path: os.readlink(path) for path in stored.folder.rglob("*") if path.is_symlink()}

    made = links()
    for link in made:
        link.unlink()
    run_snakemake(stored, TABLE)
    assert links() == made and stored / TABLE in made


def test_results_copied_from_another_config_are_linked_again(stored, tmp_path):
    first, other = places(stored), Project(shutil.copytree(stored.folder, tmp_path / "b", True))
    run_snakemake(stored, TABLE, "--forceall")
    other.configure(stored.config, decode={"beam": 2}).make(TABLE)
    shutil.rmtree(stored / "results")
    shutil.copytree(other / "results", stored / "results", symlinks=True)
    assert places(stored) != first
    run_snakemake(stored, TABLE)
    assert places(stored) == first


@pytest.mark.parametrize("options", [[], ["--forcerun", "clean"]])
def test_a_stale_link_behind_a_fresh_one_is_found(stored, options):
    first, link = places(stored), stored / LINKS[2]
    link.unlink()
    link.symlink_to(stored / "notes.en")
    run_snakemake(stored, TABLE, *options)
    assert places(stored) == first


def test_a_module_follows_an_edit_and_so_do_its_users_rules(stored):
    stored.write(
        "Snakefile",
        f'''configfile: "config.yaml"
module adapt:
    snakefile: "{CHECKOUT / "Snakefile"}"
    config: config
use rule * from adapt
rule copy:
    input: "{TABLE}"
    output: "copy.tsv"
    shell: "cp {{input}} {{output}}"
''',
    )
    run_snakemake(stored, "copy.tsv", snakefile="Snakefile")
    stored.configure(training={"max_updates": 3})
    run_snakemake(stored, "copy.tsv", "-n", snakefile="Snakefile")
    run_snakemake(stored, "copy.tsv", snakefile="Snakefile")
    assert stored.table("copy.tsv")[0]["updates"] == "3"


def test_files_from_the_future_stop_nothing(stored):
    first, tomorrow = places(stored), time.time() + 86_400
    for path in stored.folder.rglob("*"):
        os.utime(path, (tomorrow, tomorrow), follow_symlinks=False)
    run_snakemake(stored.configure(decode={"beam": 2}), TABLE)
    assert places(stored)[1] != first[1]
    assert "Nothing to be done" in run_snakemake(stored, TABLE)


def test_a_dry_run_knows_that_a_killed_run_is_gone(stored):
    run_snakemake(stored.configure(decode={"beam": 2}), TABLE, kill_at=1)
    assert list(stored.folder.glob(".snakemake/locks/*"))
    assert "lock" not in run_snakemake(stored, TABLE, "-n").lower()
    assert "still needs" in run_mtadapt(stored, "status")


@pytest.mark.parametrize("name", ["{x}.tsv", "<b>.tsv"])
def test_a_file_name_is_no_wildcard(project, name):
    project.write(name, "A cat.\tUn chat.\n")
    project.configure(data="none", corpora={"text": {"path": name, "langs": ["en", "fr"]}})
    run_snakemake(project, "results/corpora/text/imported.fr")
    assert project.lines("results/corpora/text/imported.fr") == ["Un chat."]


def test_show_says_when_a_table_is_not_the_configs(stored):
    assert "OUT OF DATE" not in run_mtadapt(stored, "show", TABLE)
    stored.configure(decode={"beam": 2})
    assert run_mtadapt(stored, "show", TABLE).startswith("THIS TABLE IS OUT OF DATE")
    assert "OUT OF DATE" not in run_mtadapt(stored, "show", TABLE, "--config", "decode={beam: 1}")
    (stored / "notes.en").unlink()
    assert run_mtadapt(stored, "show", TABLE).startswith("THIS TABLE MAY BE OUT OF DATE")
