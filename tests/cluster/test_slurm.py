"""The real profile on a real one-node SLURM."""

import os
import re
import shutil
from contextlib import suppress

from projects import wait_until
from slurm_cluster import MODEL, needs_slurm, progress
from tiny_pretrained import save_tiny

pytestmark = needs_slurm


def test_a_chain_gets_its_partitions_and_gpus_whatever_is_edited_meanwhile(cluster, project):
    site = {
        "gpu_type": "a100-80gb",
        "gpu_constraint": "fast",
        "setup": 'echo "${UNSET}ok" >> setup.txt',
    }
    project.tiny(resources={"gpus": 4}, site=site).build("corpora/notes/cleaned.en")
    project.build("models/mine/train.en")
    shutil.rmtree(project / "results/store/tag")
    run = cluster.start(project, "results/tables/mine.tsv")
    wait_until(lambda: cluster.jobs(project))
    project.write("config.yaml", "systems: [this is no longer a config")
    cluster.finish(project, run)
    jobs = cluster.jobs(project)
    assert [(j["rule"], j["Partition"], j["tres-per-job"], j["Feature"]) for j in jobs] == [
        ("tag", "cpu", "N/A", "(null)"),
        ("train", "gpu", "gres:gpu:a100-80gb:4", "fast"),
        ("decode", "gpu", "gres:gpu:a100-80gb:1", "fast"),
    ]
    assert project.lines("setup.txt") == ["ok"] * 3
    assert project.json("results/models/mine/bundle.json")["updates"] == 6
    assert project.table("results/tables/mine.tsv")[0]["id"] == "mine"


def test_a_job_leaves_the_finished_jobs_of_its_own_rule_alone(cluster, project):
    found = {"retrieve": {"from": ["notes"], "queries": ["notes"], "lang": "en"}}
    project.tiny(corpora={"found": found}).snakemake("results/corpora/found/imported.en")
    (finished,) = project.folder.glob("results/store/clean/*/corpus.json")
    written, target = finished.stat().st_mtime_ns, "results/corpora/found/cleaned.en"
    cluster.finish(project, cluster.start(project, target, "--retries=0", "--latency-wait=5"))
    assert [job["rule"] for job in cluster.jobs(project)] == ["clean"]
    assert project.lines(target) and finished.stat().st_mtime_ns == written


def test_tiny_jobs_share_a_submission_and_only_the_failed_one_is_retried(cluster, project):
    corpora = {f"part{n}": {"path": f"part{n}.{{lang}}", "langs": ["en", "fr"]} for n in range(4)}
    for number, name in enumerate(corpora):
        project.write_sample(name, number, 3)
    project.write("part3.fr", "Une seule ligne.\n")
    project.tiny(corpora=corpora)
    targets = " ".join(f"results/corpora/{name}/imported.en" for name in corpora)
    run = cluster.start(project, targets, "--retries=1", "--latency-wait=5")
    assert "part3.fr" in cluster.finish(project, run, fails=True)
    shared, retry = cluster.jobs(project)
    assert shared["State"] == "FAILED" and "part3" in retry["Comment"]
    for name in ("part0", "part1", "part2"):
        assert project.lines(f"results/corpora/{name}/imported.en") == project.lines(f"{name}.en")
    assert not list(project.folder.glob(".snakemake/mtadapt/shared/*"))


def test_training_outlives_snakemake_its_time_limit_and_scancel(cluster, project):
    endless = {"max_updates": 10**6, "validate_every": 10**6}
    project.tiny(training=endless, site={"max_minutes": 1}).build(
        "models/mine/model.pt", last_step=False
    )
    first = cluster.start(project, MODEL)
    wait_until(lambda: progress(project))
    first.kill()
    first.wait()
    # It has most of a minute to fill, and other tests have more use for the core.
    (job,) = cluster.jobs(project)
    for line in cluster.ask("scontrol", "listpids", job["JobID"]).splitlines()[1:]:
        with suppress(ProcessLookupError):
            os.setpriority(os.PRIO_PROCESS, int(line.split()[0]), 8)

    second = cluster.start(project, MODEL)
    try:
        (log,) = project.folder.glob("results/logs/train/*.log")
        wait_until(lambda: list(project.folder.glob("results/logs/wait/*.log")))
        (job,) = cluster.jobs(project)
        assert job["TimeLimit"] == "1:00"

        def resumed_at():
            found = re.findall(
                r"resuming at update ([\d,]+)", log.read_text() if log.exists() else ""
            )
            return int(found[-1].replace(",", "")) if found else 0

        after_requeue = wait_until(resumed_at)
        wait_until(lambda: progress(project) > after_requeue)
        assert "Restarts=1" in cluster.ask("scontrol", "show", "job", job["JobID"])
        assert len(cluster.jobs(project)) == 1
        assert re.search(
            r"running +[\d,]+ of 1,000,000 .*\d:\d\d", project.mtadapt("status", env=cluster.env)
        )

        cluster.ask("scancel", job["JobID"])
        wait_until(lambda: resumed_at() > after_requeue)
        assert [job["State"] for job in cluster.jobs(project)] == ["CANCELLED", "RUNNING"]
    finally:
        second.kill()
        second.wait()
        cluster.ask("scancel", "--me")


def test_a_pretrained_models_child_is_requeued_and_resumes(cluster, project):
    stock = {"direction": "en-fr", "pretrained": str(save_tiny("t5", project / "model"))}
    endless = {"max_updates": 10**6, "validate_every": 10**6, "max_epochs": None}
    systems = {"stock": stock, "mine": {"from": "stock"}}
    project.tiny(training=endless, systems=systems, site={"max_minutes": 1})
    project.build("models/mine/train.en")
    run = cluster.start(project, MODEL)
    try:
        wait_until(lambda: progress(project))
        (log,) = project.folder.glob("results/logs/train/*.log")
        wait_until(lambda: log.exists() and "resuming at update" in log.read_text())
        jobs = cluster.jobs(project)
        assert [(job["rule"], job["Partition"]) for job in jobs] == [
            ("import_pretrained", "cpu"),
            ("train", "gpu"),
        ]
        assert "Restarts=1" in cluster.ask("scontrol", "show", "job", jobs[1]["JobID"])
    finally:
        run.kill()
        run.wait()
        cluster.ask("scancel", "--me")


def test_a_real_error_is_shown_and_retried_a_bounded_number_of_times(cluster, project):
    project.tiny(resources={"cpu_fallback": False}).build("models/mine/model.pt", last_step=False)
    run = cluster.start(project, MODEL, "--retries", "1")
    assert "given 1 GPU(s) but finds 0" in cluster.finish(project, run, fails=True)
    jobs = cluster.jobs(project)
    assert [job["State"] for job in jobs] == ["FAILED"] * 2
    first, second = (int(job["MinMemory"].rstrip("M")) for job in jobs)
    assert second == 2 * first
    assert not (project / MODEL).exists()
