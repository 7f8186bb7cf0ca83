"""Sites that preempt, forget, or have their own options, and `doctor`, on a real SLURM."""

import re
import signal

import pytest

from forked import run_mtadapt
from mtadapt.config.schema.base import parse
from mtadapt.config.schema.site import Site
from mtadapt.errors import UserError
from mtadapt.wiring.requests import Requests
from projects import wait_until
from slurm_cluster import MODEL, needs_slurm, progress, running_cluster

pytestmark = needs_slurm


def test_a_preempted_training_is_retried_and_resumes_with_the_sites_options(cluster, project):
    site = {"gpu_option": "gres", "gpu_type": "a100-80gb", "memory_option": "mem-per-cpu"}
    site |= {"gpu_sbatch": "--nice=7 --wckey 'a b'"}
    project.tiny(training={"max_updates": 10**6, "validate_every": 10**6}, site=site)
    project.build("models/mine/model.pt", last_step=False)
    run = cluster.start(project, MODEL)
    try:
        wait_until(lambda: progress(project))
        (job,) = cluster.jobs(project)
        shown = cluster.ask("scontrol", "show", "job", job["JobID"])
        for part in ("TresPerNode=gres:gpu:a100-80gb:1", "MinMemoryCPU=", "Nice=7"):
            assert part in shown
        cluster.ask(
            "sbatch", "--partition=urgent", "--exclusive", "--mem=0", "-o/dev/null", "--wrap=true"
        )
        (log,) = project.folder.glob("results/logs/train/*.log")
        wait_until(lambda: log.exists() and re.search("resuming at update [1-9]", log.read_text()))
        assert [job["State"] for job in cluster.jobs(project)] == ["PREEMPTED", "RUNNING"]
    finally:
        run.kill()
        run.wait()
        cluster.ask("scancel", "--me")


def test_a_job_that_slurm_has_forgotten_is_judged_by_its_output(project):
    project.tiny().build("corpora/notes/cleaned.en", last_step=False)
    with running_cluster(SLURM_TEST_MIN_JOB_AGE="2") as forgetful:
        run = forgetful.start(project, "results/corpora/notes/cleaned.en")
        try:
            wait_until(lambda: "has been submitted" in (project / "snakemake.log").read_text())
            # As when its polls have slowed down.
            run.send_signal(signal.SIGSTOP)
            wait_until(lambda: not forgetful.jobs(project))
        finally:
            run.send_signal(signal.SIGCONT)
        assert forgetful.finish(project, run).count("has been submitted") == 1
    assert project.lines("results/corpora/notes/cleaned.en")


def test_the_doctor_says_what_to_change(cluster, project, monkeypatch):
    def failures(**site):
        project.config.pop("site", None)
        printed = run_mtadapt(project.configure(site=site), "doctor", fails=True)
        return "\n".join(line for line in printed.splitlines() if line.startswith("FAIL"))

    for name in ("SLURM_CONF", "PATH"):
        monkeypatch.setenv(name, cluster.env[name])
    assert "1 due training(s)" in run_mtadapt(project.tiny(), "doctor")
    assert "Set `gpu_partition` to one of: cpu, gpu, urgent" in failures(gpu_partition="gpus")
    assert "Set `gpu_type` to one of: a100-80gb" in failures(gpu_type="v100")
    assert "The time limit is 1440 minutes" in failures(max_minutes=2000)
    assert "Invalid feature specification" in failures(cpu_constraint="slow")
    assert not cluster.jobs(project)


def test_the_doctor_tries_each_partition_and_finds_the_gpus_pretended(cluster, project):
    project.tiny(site={"setup": "echo prepared"})
    printed = project.mtadapt("doctor", "--submit", env=cluster.env, fails=True)
    assert re.search(r"ok +cpu node +Job \d+ ran\.\n +prepared", printed)
    assert re.search(r"FAIL +gpu node(.|\n)*torch finds 0", printed)


def test_a_sites_own_gres_joins_the_gpus():
    site = Site(gpu_option="gres", memory_option="none", sbatch="--gres=scratch:5")
    assert Requests(site).options(2, "v100-32", 100, 1)[-1] == "--gres=gpu:v100-32:2,scratch:5"
    assert Requests(site).options(0, None, 100, 1) == ["--gres=scratch:5"]


def test_an_option_that_snakemake_needs_is_refused():
    with pytest.raises(UserError, match=r"site\.sbatch.*--job-name"):
        parse(Site, {"sbatch": "--job-name=mine"}, "site")
