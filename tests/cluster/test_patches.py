"""The patches of Snakemake take effect. tests/store has those for links, clocks and locks."""

import json
import os
import tomllib
from contextlib import chdir
from importlib.metadata import version

import pytest
from packaging.requirements import Requirement
from packaging.version import Version
from snakemake.cli import parse_args

from forked import run_snakemake
from mtadapt.cluster import slurm
from projects import CHECKOUT

IMPORTED = "results/corpora/notes/imported.en"
# A SLURM that takes every job, runs none, and lists only what a test puts in its queue.
STAND_INS = {
    "sbatch": 'printf "%s\\n" "$@" > submitted.txt; echo 7',
    "squeue": "echo ${SQUEUE_PARTITION:-every partition} >> listed.txt; cat queue.txt",
    "scontrol": "echo 'MinJobAge = 3600 sec'",
    **dict.fromkeys(("sacct", "sacctmgr", "scancel", "sinfo", "sshare"), "true"),
}


@pytest.fixture
def forgetful_slurm(project, monkeypatch):
    for name, script in STAND_INS.items():
        project.write(f"bin/{name}", f"#!/bin/bash\n{script}\n")
        (project / "bin" / name).chmod(0o755)
    project.write("queue.txt", "")
    monkeypatch.setenv("PATH", str(project / "bin"), prepend=os.pathsep)


def test_a_users_own_profile_gets_the_sites_options_and_loses_no_job(
    project, forgetful_slurm, monkeypatch
):
    site = {"gpu_option": "gres", "gpu_type": "a100-80gb", "memory_option": "none"}
    project.tiny(site=site | {"gpu_sbatch": "--time=9"})
    project.build("models/mine/model.pt", last_step=False)
    profile = "executor: slurm\njobs: 1\nslurm-reservation: course\nslurm-status-command: squeue\n"
    project.write("mine/config.yaml", profile)
    monkeypatch.setenv("SQUEUE_PARTITION", "other")
    hurry = ["--slurm-init-seconds-before-status-checks=1", "--seconds-between-status-checks=1"]
    target = "results/models/mine/bundle.json"
    # The stock executor would wait for ever.
    printed = project.snakemake(target, "--profile", "mine", *hurry, fails=True, timeout=180)
    assert "SLURM-job '7' left no result" in printed
    assert set(project.lines("listed.txt")) == {"every partition"}
    words = project.lines("submitted.txt")
    assert words[-3:-1] == ["--time=9", "--gres=gpu:a100-80gb:1"]
    assert "--reservation=course" in words and "--mem" not in words

    comment, log = (words[words.index(option) + 1] for option in ("--comment", "--output"))
    project.write("queue.txt", f"7|{comment}|{log}\n")
    (training,) = project.folder.glob("results/store/train/*")
    with chdir(project.folder):
        assert slurm.live_jobs(project.folder) == {training.name.rpartition("-")[2]: "7"}


def test_a_later_run_waits_for_every_step_of_a_shared_submission(project, forgetful_slurm):
    targets = [IMPORTED, "results/corpora/tune/imported.en"]
    sbatch = f"#!/bin/bash\ncp -r .snakemake/mtadapt/shared kept\n{STAND_INS['sbatch']}\n"
    project.tiny().write("bin/sbatch", sbatch)
    hurry = ["--slurm-init-seconds-before-status-checks=1", "--seconds-between-status-checks=1"]
    options = ["--profile", CHECKOUT / "slurm", "--retries=0", *hurry]
    project.snakemake(*targets, *options, fails=True, timeout=180)
    words = project.lines("submitted.txt")
    comment, log = (words[words.index(option) + 1] for option in ("--comment", "--output"))
    project.write("queue.txt", f"7|{comment}|{log}\n")
    # As if that run had died before its job ended.
    (project / "kept").replace(project / ".snakemake/mtadapt/shared")
    keys = [folder.name.rpartition("-")[2] for folder in project.folder.glob("results/store/*/*-*")]
    with chdir(project.folder):
        assert len(keys) == 2 and slurm.live_jobs(project.folder) == dict.fromkeys(keys, "7")


@pytest.mark.parametrize("gpus", [0, 1])
def test_local_steps_are_forks_but_for_a_training_beside_a_gpu(project, monkeypatch, gpus):
    note = f"""
import sys
print(*sys.orig_argv[1:], file=open("started.txt", "a"))
if "run" in sys.orig_argv:
    import mtadapt.device
    mtadapt.device.count_gpus = lambda: {gpus}
"""
    project.tiny().write("site/sitecustomize.py", note)
    monkeypatch.setenv("PYTHONPATH", str(project / "site"), prepend=os.pathsep)
    project.mtadapt("run", "results/models/mine/bundle.json", "--cores=1")
    assert len(list(project.folder.glob("results/store/*/*/usage.json"))) > 2
    server, *others = [line for line in project.lines("started.txt") if "mtadapt step" in line]
    assert server == "-P -m mtadapt steps"
    assert ["/store/train/" in command for command in others] == [True] * gpus


def test_no_solver_picks_the_jobs():
    _, options = parse_args(["--snakefile", str(CHECKOUT / "Snakefile")])
    assert options.scheduler == "greedy"


def test_snakemakes_records_make_no_job_due(project):
    run_snakemake(project.tiny(), IMPORTED)
    changed = {"code": "true", "input": ["other"], "params": ["other"], "software_stack_hash": "0"}
    records = list(project.folder.glob(".snakemake/metadata/*"))
    assert len(records) == 2
    for record in records:
        record.write_text(json.dumps(json.loads(record.read_text()) | changed))
    assert "Nothing to be done" in run_snakemake(project, IMPORTED, "-n")


def test_a_local_run_keeps_no_timer_for_a_rate_of_jobs(project):
    limit = "Submitting maximum 100 job(s)"
    project.tiny().write("Other", 'rule other:\n    shell: "true"\n')
    assert limit in run_snakemake(project, "--verbose", snakefile="Other")
    assert limit not in run_snakemake(project, IMPORTED, "--verbose")


def test_a_dry_run_writes_nothing_among_the_results(project):
    assert "rule train:" in run_snakemake(project.tiny(), "results/tables/mine.tsv", "-n")
    assert not (project / "results").exists()


@pytest.mark.parametrize(
    "name", ["sacrebleu", "snakemake", "snakemake-executor-plugin-slurm", "torch"]
)
def test_a_package_whose_private_names_we_use_is_bounded_to_the_tested_version(name):
    stated = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]["dependencies"]
    (allowed,) = (wanted.specifier for wanted in map(Requirement, stated) if wanted.name == name)
    tested = Version(version(name))
    assert tested in allowed and f"{tested.major}.{tested.minor + 1}" not in allowed
