"""Training jobs, run as the rule runs them, and then killed or starved."""

import resource
import signal

import pytest
import torch

import training_jobs
from mtadapt.families.fairseq import checkpoints
from mtadapt.training.state import State
from projects import FLOAT32, Project, wait_until
from training_jobs import resumed_at

UPDATES = 150
LONGER = {
    "training": {"max_updates": UPDATES, "validate_every": 50, "dropout": 0.1},
    "resources": {"mixed_precision": True},
}


class TrainingJob(training_jobs.TrainingJob):
    def weights(self, path=None):
        state = checkpoints.load(path or self.last)["model"]
        return {name: value for name, value in state.items() if name.endswith(("weight", "bias"))}


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    job = TrainingJob(Project(tmp_path_factory.mktemp("unbroken")).tiny(LONGER))
    job.finish_here()
    return job


def test_kill_9_and_a_truncated_checkpoint_end_with_the_same_weights(project, unbroken):
    job = TrainingJob(project.tiny(LONGER, resources={"save_every_minutes": 0.002}))
    with job.start() as process:
        assert any("update 100: dev BLEU" in line for line in process.stderr)
        process.kill()
    assert not (job.folder / "bundle.json").exists()
    job.last.write_bytes(job.last.with_name("previous.pt").read_bytes()[:5000])
    printed = job.finish()
    assert "last.pt is damaged; falling back" in printed
    # Without saves by the clock, the checkpoint before the last would be that of update 50.
    assert resumed_at(printed) > 50
    torch.testing.assert_close(job.weights(), unbroken.weights(), rtol=0, atol=0)
    assert job.manifest()["validations"] == unbroken.manifest()["validations"]


def test_sigterm_saves_and_a_second_job_waits_its_turn(project, unbroken):
    job = TrainingJob(project.tiny(LONGER))
    with job.start() as first:
        wait_until(job.last.exists)
        first.send_signal(signal.SIGSTOP)
        with job.start() as second:
            waiting, state = second.stderr.readline(), project.mtadapt("status")
            first.terminate()
            first.send_signal(signal.SIGCONT)
            stopped, resumed = first.communicate()[1], second.communicate()[1]
    assert "another job is working" in waiting
    assert "running" in state
    assert (first.returncode, second.returncode) == (143, 0)
    assert f"stopped and saved at update {resumed_at(resumed)}\n" in stopped
    assert 0 < resumed_at(resumed) < UPDATES
    torch.testing.assert_close(job.weights(), unbroken.weights(), rtol=0, atol=0)


def test_averaging_survives_a_kill_and_keeps_few_checkpoints(tmp_path):
    averaging = {"training": {"average_last": 3, "average_every": 20, "select": "loss"}}
    whole, killed = (
        TrainingJob(Project(tmp_path / n).tiny(LONGER, FLOAT32, averaging)) for n in "ab"
    )
    whole.finish_here()
    with killed.start() as process:
        assert any("update 100: dev loss" in line for line in process.stderr)
        process.kill()
    assert 3 <= len(list(killed.folder.glob("checkpoints/snapshot-*.pt"))) <= 5
    assert resumed_at(killed.finish()) >= 80
    assert killed.manifest()["averaged_updates"] == [120, 140, 150]
    weights = (job.weights(job.folder / "model.pt") for job in (whole, killed))
    torch.testing.assert_close(*weights, rtol=0, atol=0)
    assert [path.name for path in killed.folder.glob("checkpoints/*")] == ["last.pt"]


def test_two_workers_make_the_same_updates_as_one(tmp_path):
    # Three batches do not divide between two workers. Adam would magnify bfloat16's rounding.
    training = {"batches_per_update": 3, "max_updates": 8, "lr": 1e-3}
    jobs = []
    for workers in (1, 2):
        resources = {"cpu_workers": workers, "mixed_precision": False}
        jobs.append(
            TrainingJob(
                Project(tmp_path / str(workers)).tiny(training=training, resources=resources)
            )
        )
        (jobs[-1].finish if workers > 1 else jobs[-1].finish_here)()
        assert jobs[-1].manifest()["workers"] == workers
    name = "decoder.layers.0.fc1.weight"
    torch.testing.assert_close(*(job.weights()[name] for job in jobs), rtol=0, atol=2e-5)


def test_a_stalled_score_stops_training(project):
    job = TrainingJob(project.tiny(training={"lr": 1e-9, "max_updates": 99, "patience": 2}))
    job.finish_here()
    assert [validation["step"] for validation in job.manifest()["validations"]] == [3, 6, 9]


def test_patience_counts_from_the_last_rise():
    assert State(validations=[{"bleu": score} for score in (1, 3, 2, 3)]).stalled_for() == 2


def test_a_failed_write_names_its_cause_and_leaves_nothing_whole(project):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    job = TrainingJob(project.tiny())
    assert "File too large" in job.finish(fails=True, preexec_fn=limit_file_size)
    assert "File too large" in (project / "train.log").read_text()
    files = [path for path in job.folder.rglob("*") if path.is_file()]
    assert {path.name for path in files if path.parent.name != "tensorboard"} <= {
        "spec.json",
        ".lock",
        "progress.json",
    }


@pytest.mark.skipif(torch.cuda.is_available(), reason="this machine has a GPU")
def test_a_promised_gpu_that_is_missing_fails_at_once(project):
    job = TrainingJob(project.tiny())
    assert "given 4 GPU(s) but finds 0" in job.finish("--gpus", "4", "--require-gpus", fails=True)
    assert not job.last.exists()


def test_back_translation_redoes_only_unfinished_shards(project):
    project.write_sample("mono", 5, 2)
    project.tiny(
        corpora={
            "mono": {"path": "mono.en", "langs": ["en"]},
            "back": {"translate": {"from": ["mono"], "with": "mine", "shards": 3}},
        }
    )
    project.build("corpora/back/imported.en", last_step=False)
    (shard,) = project.folder.glob("results/store/backtranslate/back_1-*")
    for name in ("corpus.json", ".finished.json", "text.fr"):
        (shard / name).unlink()
    assert project.snakemake("results/corpora/back/imported.en").count("rule backtranslate:") == 1
    assert project.lines("results/corpora/back/imported.en") == project.lines("mono.en")
