"""What `mtadapt run` prints, and a dry run's estimate."""

import io
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from rich.console import Console
from snakemake.cli import get_argument_parser

from mtadapt.cli import launching
from mtadapt.cluster import sizing
from mtadapt.console import view
from mtadapt.console.view import RunState, StartedJob
from mtadapt.report.typesetting import in_blocks
from mtadapt.store.artefacts import Artefact
from mtadapt.store.files import write_manifest
from projects import CHECKOUT, Project, wait_until
from tiny_pretrained import save_tiny

TABLE = "results/tables/mine.tsv"


@pytest.fixture(scope="module")
def ran(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("console")).tiny()
    return project, project.mtadapt("run", TABLE, "-c2")


def test_a_pipe_gets_a_line_for_each_training_and_then_the_table(ran):
    lines = ran[1].splitlines()
    assert (
        sum(bool(re.match(r"trained mine: 6 updates in .*, dev BLEU", line)) for line in lines) == 1
    )
    assert any(line.startswith("mine ") and "±" in line for line in lines)
    assert len(lines) <= 12 and not re.search("rule |jobid", ran[1])


def test_verbose_gives_snakemakes_own_output(ran):
    assert "Nothing to be done" in ran[0].mtadapt("run", TABLE, "--verbose")


def test_the_options_that_run_looks_for_are_snakemakes():
    known = vars(get_argument_parser().parse_args([]))
    assert {*launching._SAY_WHERE, *launching._WANT_SNAKEMAKES_OUTPUT} <= known.keys()


def test_a_dry_run_ends_with_an_estimate_that_learns_from_finished_jobs(ran):
    def hours(updates):
        config = f"training={{max_updates: {updates}}}"
        *_, estimate, basis = ran[0].snakemake(TABLE, "-n", "--config", config).splitlines()
        assert basis == "4 of these are judged by this project's finished jobs."
        return float(
            re.search(r"Estimate for 4 job.*GPU-hours, ([\d.]+) CPU-hours and \d+ MB", estimate)[1]
        )

    assert hours(10**7) > 10 * hours(7)


def test_a_dry_run_says_when_nothing_is_due(ran):
    assert ran[0].mtadapt("run", TABLE, "-n").startswith("No job is due")
    longer = ran[0].mtadapt("run", TABLE, "-n", "--config", "training={max_updates: 7}")
    assert "Due: " in longer and "No job is due" not in longer


def test_only_a_run_on_a_cluster_is_estimated_in_gpu_hours(ran):
    longer = (TABLE, "-n", "--config", "training={max_updates: 7}")
    assert " 0 GPU-hours" in ran[0].mtadapt("run", *longer)
    assert " 0.01 GPU-hours" in ran[0].mtadapt(
        "run", *longer, "--profile", CHECKOUT / "profiles/slurm"
    )


def test_a_dry_run_says_what_the_nodes_and_the_precision_will_meet(project):
    project.tiny(resources={"nodes": 2, "gpus": 4}, decode={"precision": "float16"})
    printed = project.mtadapt("run", TABLE, "-n")
    assert "2 nodes, with 4 GPU(s) each" in printed
    assert ("there is no GPU" in printed) == (not shutil.which("nvidia-smi"))
    project.configure(resources={"nodes": 4})
    assert "`max_gpus` of 8" in project.mtadapt("run", TABLE, "-n", fails=True)


def test_a_failure_shows_its_cause_and_its_log(project):
    project.tiny().write("notes.fr", "Une ligne.\n")
    assert "No such job has finished here" in project.mtadapt("run", TABLE, "-n")
    cause, log, *rest = project.mtadapt("run", TABLE, "-c1", fails=True).splitlines()
    assert cause.startswith("error: import_corpus notes failed: ") and "must match" in cause
    assert "must match" in (project / log.split(" is ")[1]).read_text() and len(rest) == 1


def test_ctrl_c_is_no_failure(project):
    project.tiny(training={"max_updates": 10**6, "patience": 10**6})
    command = [sys.executable, "-m", "mtadapt", "run", TABLE]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    # A shell's background job starts with the signal ignored.
    command = ["env", "--default-signal=INT", *command]
    with subprocess.Popen(command, cwd=project.folder, start_new_session=True, **pipes) as run:
        wait_until(lambda: list(project.folder.glob("results/store/train/*/checkpoints/*")))
        os.killpg(run.pid, signal.SIGINT)
        printed = run.stdout.read()
    assert "Stopped." in printed and "error" not in printed and run.returncode


def test_a_fetched_model_is_sized_by_its_weights(project):
    weights = save_tiny("t5", project / "t5") / "model.safetensors"
    project.tiny(systems={"t5": {"direction": "en-fr", "pretrained": "./t5"}})
    imported = Artefact(project.build("models/t5/bundle.json", last_step=False).parent)
    assert sizing.parameters(imported.spec) >= weights.stat().st_size / 4


def test_an_unknown_target_is_named(project):
    assert "nowhere.txt" in project.tiny().mtadapt("run", "nowhere.txt", fails=True)


def test_the_live_view_fits_80_columns(tmp_path):
    folder = tmp_path / "train" / f"{'a_long_name' * 6}-0123456789ab"
    progress = {
        "step": 1200,
        "last_step": 2200,
        "loss": 3.456,
        "best_bleu": 21.5,
        "best_loss": None,
    }
    write_manifest(folder / "progress.json", progress | {"seconds_left": 75})
    state = RunState(
        {"clean": 3, "train": 2}, running={1: StartedJob("train", Artefact(folder), Path())}
    )
    state.done["clean"] = 3
    console = Console(file=io.StringIO(), width=80, height=24)
    console.print(view.live(state, console.size))
    shown = console.file.getvalue()
    assert re.search(
        r"3 of 5 jobs.*clean 3/3 +train 0/2.*1,200/2,200 +3.46 +BLEU 21.50 +0:01:15", shown, re.S
    )
    assert max(map(len, shown.splitlines())) <= 80


def test_a_wide_table_is_printed_in_parts_that_each_name_the_rows():
    rows = [["id", "first", "second", "third"], ["a", "1", "2", "3"]]
    assert [block[0] for block in in_blocks(rows, 17)] == [
        ["id", "first", "second"],
        ["id", "third"],
    ]


@pytest.mark.parametrize("words", [["run", "-n", TABLE], ["explain", "mine"]])
def test_a_reader_that_leaves_early_gets_no_traceback(project, monkeypatch, words):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    reader, writer = os.pipe()
    os.close(reader)
    command, pipes = [sys.executable, "-m", "mtadapt", *words], {"stderr": subprocess.PIPE}
    ended = subprocess.run(command, cwd=project.tiny().folder, stdout=writer, check=False, **pipes)
    os.close(writer)
    assert b"BrokenPipe" not in ended.stderr
