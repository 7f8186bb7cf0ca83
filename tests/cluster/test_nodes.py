"""One training on two nodes of a real SLURM, whose workers talk through gloo."""

import re
import socket
import sys
from functools import partial

import pytest
import torch

import projects
from forked import run_snakemake
from mtadapt.cluster.cards import VISIBLE
from mtadapt.config.schema.site import Site
from mtadapt.families.fairseq import checkpoints
from mtadapt.wiring.requests import Requests
from projects import Project
from slurm_cluster import MODEL, needs_slurm, progress, running_cluster
from training_jobs import TrainingJob, workers_in

ENDLESS = {"max_updates": 10**6, "validate_every": 10**6}
# A restart waits for SLURM, for Snakemake's next poll, and for six programs to load.
wait_until = partial(projects.wait_until, seconds=600)


@pytest.fixture
def cluster():
    with running_cluster(SLURM_TEST_NODES="2") as started:
        yield started


def log_of(project):
    return "".join(log.read_text() for log in project.folder.glob("results/logs/train/*.log"))


def resumed_at(project):
    found = re.search(r"resuming at update ([\d,]+)", log_of(project))
    return int(found[1].replace(",", "")) if found else 0


@needs_slurm
def test_two_nodes_make_the_same_updates_as_one_worker(cluster, tmp_path):
    # Three batches do not divide between two workers.
    training = {"batches_per_update": 3, "max_updates": 8, "lr": 1e-3}
    alone, spread = (
        TrainingJob(Project(tmp_path / str(n)).tiny(training=training, resources={"nodes": n}))
        for n in (1, 2)
    )
    alone.finish_here()
    cluster.finish(spread.project, cluster.start(spread.project, MODEL, "--retries=0"))
    assert spread.folder.name == alone.folder.name
    assert (spread.manifest()["nodes"], spread.manifest()["workers"]) == (2, 2)
    name = "decoder.layers.0.fc1.weight"
    weights = (checkpoints.load(job.last)["model"][name] for job in (alone, spread))
    torch.testing.assert_close(*weights, rtol=0, atol=2e-5)


@needs_slurm
def test_a_training_resumes_after_either_node_is_killed_and_then_on_one(cluster, project):
    def await_a_checkpoint():
        """Every update is saved before the next is taken."""
        (job.folder / "progress.json").unlink(missing_ok=True)
        first = wait_until(lambda: progress(project))
        wait_until(lambda: progress(project) > first)
        return first

    resources = {"nodes": 2, "gpus": 2, "save_every_minutes": 1e-6}
    job = TrainingJob(project.tiny(training=ENDLESS, resources=resources))
    run = cluster.start(project, MODEL)
    try:
        saved = await_a_checkpoint()
        places = {env["SLURMD_NODENAME"]: env[VISIBLE] for env in workers_in(project).values()}
        assert places == {"node1": "0,1", "node2": "0,1"}

        cluster.kill_node("node2")
        wait_until(lambda: cluster.jobs(project)[0]["State"] != "RUNNING")
        assert "error: Training worker 1 on node2 was lost" in log_of(project)
        cluster.reboot_node("node2")
        wait_until(lambda: resumed_at(project) >= saved)
        saved = await_a_checkpoint()

        cluster.kill_node("node1")
        wait_until(lambda: not workers_in(project))
        cluster.reboot_node("node1")
        wait_until(lambda: resumed_at(project) >= saved)
        await_a_checkpoint()
    finally:
        run.kill()
        run.wait()
    # As preemption does when its time of grace begins.
    cluster.ask("scancel", "--signal=TERM", cluster.jobs(project)[-1]["JobID"])
    wait_until(lambda: not cluster.ask("squeue", "--noheader"))
    stopped = re.search(r"stopped and saved at update ([\d,]+)", log_of(project))[1]
    with job.start() as alone:
        try:
            assert next(line for line in alone.stderr if "resuming" in line).split()[-1] == stopped
        finally:
            alone.kill()


@needs_slurm
def test_a_node_that_cannot_reach_the_first_ends_the_job_with_the_cause(cluster, project):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        # torchrun calls this with `-u -m MODULE HOST PORT`. The second node gets a dead port.
        project.write(
            "python",
            f'#!/bin/sh\n[ "$SLURMD_NODENAME" = node2 ] && port={deaf.getsockname()[1]}\n'
            f'exec {sys.executable} "$1" "$2" "$3" "$4" "${{port:-$5}}"\n',
        )
        (project / "python").chmod(0o755)
        site = {"setup": f"export PYTHON_EXEC={project / 'python'}"}
        TrainingJob(project.tiny(resources={"nodes": 2, "gpus": 0}, site=site))
        printed = cluster.finish(project, cluster.start(project, MODEL, "--retries=0"), fails=True)
    assert re.search(r"error: .* node2 cannot reach .* refused.*NCCL_SOCKET_IFNAME", printed)
    assert not workers_in(project)


@needs_slurm
def test_nodes_that_slurm_would_never_grant_are_refused_before_any_job(cluster, project):
    project.tiny(resources={"nodes": 3})
    printed = cluster.finish(project, cluster.start(project, MODEL), fails=True)
    assert "`resources.nodes` is 3, but a job in partition 'gpu' can have at most 2" in printed
    assert not cluster.jobs(project)
    assert "can have at most 2" in project.mtadapt("doctor", env=cluster.env, fails=True)
    accepted = project.configure(resources={"nodes": 2}).mtadapt("doctor", env=cluster.env)
    assert re.search("SLURM accepts .*--partition=gpu --nodes=2", accepted)
    assert "`max_gpus` of 4" in Requests(Site(max_gpus=4)).why_never_granted(gpus=4, nodes=2)


def test_without_slurm_only_a_training_on_several_nodes_is_refused(project):
    project.tiny(resources={"nodes": 2})
    assert "only SLURM can give a training" in run_snakemake(project, MODEL, fails=True)
    assert not (project / "results/store/clean").exists()
    run_snakemake(project, "results/corpora/notes/imported.en")


@pytest.mark.parametrize(
    ("option", "words"),
    [
        ("gpus", ["--gpus=v100:12", "--gpus-per-node=v100:4"]),
        ("gpus-per-node", ["--gpus-per-node=v100:4"]),
        ("gres", ["--gres=gpu:v100:4"]),
    ],
)
def test_each_node_gets_the_gpus_however_the_site_words_them(option, words):
    options = Requests(Site(gpu_option=option)).options(4, "v100", 900, 8, nodes=3)
    assert options == ["--mem=900", "--ntasks=3", "--ntasks-per-node=1", *words]
