"""Several workers on one machine, which fail, are stopped, or lose one another."""

import os
import re
import signal

import pytest

from mtadapt.errors import UserError
from mtadapt.models.protocols import Worker
from mtadapt.steps.models import launching
from projects import wait_until
from training_jobs import TrainingJob, processes_in, resumed_at, workers_in

ENDLESS = {"max_updates": 10**6, "validate_every": 10**6}


def interrupted(job, interrupt):
    with job.start() as step:
        try:
            wait_until((job.folder / "progress.json").exists)
            interrupt(step)
            printed = step.communicate(timeout=240)[1]
        finally:
            step.kill()
    wait_until(lambda: not processes_in(job.project))
    assert "Traceback" not in printed
    return step.returncode, printed


def test_workers_save_when_their_step_is_stopped_and_never_outlive_it(project):
    job = TrainingJob(project.tiny(training=ENDLESS, resources={"cpu_workers": 2}))
    code, stopped = interrupted(job, lambda step: step.terminate())
    (job.folder / "progress.json").unlink()
    _, resumed = interrupted(job, lambda step: step.kill())
    assert code == 143
    assert f"stopped and saved at update {resumed_at(resumed)}\n" in stopped


def test_a_killed_worker_is_named(project):
    def kill_the_second(_):
        (pid,) = (pid for pid, env in workers_in(project).items() if env["LOCAL_RANK"] == "1")
        os.kill(pid, signal.SIGKILL)

    job = TrainingJob(project.tiny(training=ENDLESS, resources={"cpu_workers": 2}))
    code, printed = interrupted(job, kill_the_second)
    assert code == 1
    assert "error: Training worker 1 was lost: it was killed" in printed.splitlines()[-1]


def test_one_workers_error_ends_those_that_wait_for_it(project, monkeypatch):
    project.write(
        "faulty.py",
        "import torch.distributed\n"
        "def work(worker):\n"
        "    assert worker.rank == 0, 'the second is faulty'\n"
        "    torch.distributed.barrier()\n",
    )
    monkeypatch.syspath_prepend(project.folder)
    monkeypatch.setenv("PYTHONPATH", str(project.folder), prepend=os.pathsep)
    monkeypatch.chdir(project.folder)
    work, output = __import__("faulty").work, project / "workers.log"
    with pytest.raises(UserError, match="worker 1 failed: AssertionError: the second is faulty"):
        launching.run_workers(work, Worker(count=2), ["here"], output)
    assert re.search(r'faulty.py", line 3', output.read_text())
    assert not workers_in(project)


def test_a_worker_that_never_starts_is_not_awaited_for_ever(project, monkeypatch):
    project.write("stuck", "#!/bin/sh\nexec sleep 600\n")
    (project / "stuck").chmod(0o755)
    monkeypatch.setenv("PYTHON_EXEC", str(project / "stuck"))
    monkeypatch.setattr(launching, "SECONDS_TO_START", 1)
    monkeypatch.chdir(project.folder)
    with pytest.raises(UserError, match="worker 0 did not start in 1 seconds"):
        launching.run_workers(print, Worker(count=2), ["here"], project / "workers.log")
    wait_until(lambda: not workers_in(project))
