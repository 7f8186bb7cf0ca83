"""What `make bench` runs. A mistake in it is named before anything is measured."""

import os
import subprocess
import sys

import pytest

from benchmarks import __main__ as command_line
from benchmarks.measuring import row
from projects import CHECKOUT


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["serch"], "did you mean 'search'?"),
        (["architectures"], "architectures runs only with --gpu"),
        (["search", "--gpu"], "search runs only without --gpu"),
        (["search", "--rounds", "0", "cleaning"], "--rounds must be at least 1"),
        (["search", "--mirror", "README.md"], "README.md is not a folder"),
    ],
)
def test_bad_arguments_are_refused(arguments, message):
    command = [sys.executable, "-m", "benchmarks", *arguments]
    result = subprocess.run(command, cwd=CHECKOUT, capture_output=True, text=True, check=False)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr


@pytest.mark.parametrize("gpus", [0, 1])
def test_the_gpus_rows_run_on_a_card_and_are_said_to_be_skipped_without(project, monkeypatch, gpus):
    def measured(_, module, setup):
        assert setup.mirror == str(project.folder.resolve())
        return [row(f"{module.replace(':', '.')}_{setup.device}", [2], 1, 0, True, "measured")], 0

    monkeypatch.setattr(sys, "argv", ["benchmarks", "--mirror", os.path.relpath(project.folder)])
    monkeypatch.setattr(os, "environ", dict(os.environ))
    monkeypatch.setattr(subprocess, "run", lambda *_, **__: None)
    stand_ins = {"apart": measured, "count_gpus": lambda: gpus}
    for name, value in (stand_ins | {"TABLE": project / "t.tsv", "RECORDS": project / "r"}).items():
        monkeypatch.setattr(command_line, name, value)
    command_line.main()
    on_gpu = [line for line in project.lines("t.tsv") if "_gpu\t" in line]
    assert len(on_gpu) == len(command_line.STAGES["gpu"])
    assert all(("measured" if gpus else "skipped: no GPU") in line for line in on_gpu)
