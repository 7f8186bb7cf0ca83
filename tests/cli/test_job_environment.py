"""What a job inherits from its user's shell, and what is said when it cannot start."""

import os
import subprocess
from contextlib import chdir

from mtadapt.cluster import slurm
from mtadapt.wiring.run import Run

FILTER = "def keep(*texts):\n    import site_module\n    return site_module.KEEP\n"
CLEANED = "results/corpora/notes/cleaned.en"


def with_path(folder):
    paths = filter(None, [str(folder), os.environ.get("PYTHONPATH")])
    return {**os.environ, "PYTHONPATH": os.pathsep.join(paths)}


def test_a_job_keeps_the_users_pythonpath(project):
    project.write("a module/site_module.py", "KEEP = True\n")
    project.write("code/mine.py", FILTER)
    project.write("text.tsv", "A cat.\tUn chat.\n")
    notes = {"path": "text.tsv", "cleaning": {"filters": ["code/mine.py:keep"], "language": False}}
    project.configure(data="none", direction="en-fr", corpora={"notes": notes})
    project.mtadapt("run", CLEANED, "--cores=1", env=with_path(project / "a module"))
    assert project.lines(CLEANED) == ["A cat."]


def test_a_job_that_fails_on_import_logs_why(project):
    project.write("broken/pydantic.py", "raise ModuleNotFoundError(\"No module named 'pydantic'\")")
    with chdir(project.folder):
        command = Run("results", 1, 0, False, None).command(in_conda=False, on_cluster=False)
        job = f"set -u; {command} step clean/notes-0/corpus.json --log log"
        subprocess.run(["bash", "-c", job], env=with_path(project / "broken"), check=False)
    assert "] error: No module named 'pydantic'" in project.lines("log")[-1]


def test_squeue_lists_hidden_partitions_whatever_the_users_defaults(project, monkeypatch):
    listing = f"7|rule_train_wildcards_mine-0123456789ab|{project / '.snakemake/slurm_logs/7.log'}"
    script = (
        f'#!/bin/bash\n[[ " $* " == *" --all "* && -z $SQUEUE_PARTITION ]] && echo "{listing}"\n'
    )
    project.write("bin/squeue", f"{script}true\n")
    (project / "bin/squeue").chmod(0o755)
    monkeypatch.setenv("PATH", str(project / "bin"), prepend=os.pathsep)
    monkeypatch.setenv("SQUEUE_PARTITION", "other")
    assert slurm.live_jobs(project.folder) == {"0123456789ab": "7"}
