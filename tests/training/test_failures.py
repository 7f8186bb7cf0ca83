"""Trainings that diverge, learn nothing, or lose a checkpoint."""

import os
import re

import pytest

from forked import run_mtadapt, run_snakemake
from mtadapt.errors import UserError
from mtadapt.families.fairseq import checkpoints
from mtadapt.models.learning import failure_to_learn
from mtadapt.steps.models import selection
from mtadapt.store.artefacts import Artefact
from mtadapt.training.state import State
from mtadapt.wiring.preflight import check_training
from training_jobs import TrainingJob


@pytest.mark.parametrize(
    "training", [{"lr": 5e4, "max_updates": 60}, {"lr": 1e30, "max_updates": 2, "select": "loss"}]
)
def test_divergence_is_called_so(project, training):
    job = TrainingJob(project.tiny(training={"validate_every": 100, **training}))
    printed = run_snakemake(project, "results/models/mine/model.pt", fails=True)
    assert "Training diverged at update" in printed
    assert re.search(r"failed .*Training diverged", run_mtadapt(project, "status"))
    assert not list(job.folder.rglob("crash*"))


def test_a_model_that_learnt_nothing_is_flagged_everywhere(project):
    project.tiny(
        training={"lr": 1e30, "max_updates": 2, "warmup_updates": 1000}, decode={"beam": 1}
    )
    warning = "has learnt next to nothing: its best dev BLEU is 0.00"
    assert warning in run_snakemake(project, "results/models/mine/model.pt")
    assert warning in run_mtadapt(project, "status")
    assert warning in project.build("report.html").read_text()


@pytest.mark.parametrize(("lr", "updates", "has_failed"), [(0.01, 12, False), (50, 2, True)])
def test_a_loss_is_held_against_guessing(project, lr, updates, has_failed):
    job = TrainingJob(project.tiny(training={"lr": lr, "select": "loss", "max_updates": updates}))
    job.finish_here()
    assert bool(failure_to_learn(Artefact(job.folder))) == has_failed


@pytest.mark.parametrize(
    ("best_step", "remedy"), [(9, "written again"), (6, "written again"), (3, "starts again")]
)
def test_a_damaged_best_checkpoint_never_becomes_the_model(
    project, monkeypatch, caplog, best_step, remedy
):
    record = State.record
    monkeypatch.setattr(State, "record", lambda s, m, _: record(s, m, abs(s.step - best_step)))
    job = TrainingJob(project.tiny(training={"max_updates": 9, "select": "loss"}))
    with monkeypatch.context() as killed:
        killed.setattr(selection, "keep_best", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            job.finish_here()
    best = job.folder / f"checkpoints/best-{best_step}.pt"
    weights = checkpoints.load(best)["model"]
    os.truncate(best, 5000)
    job.finish_here()
    assert remedy in caplog.text
    found = checkpoints.load(job.folder / "model.pt")["model"]
    assert all(found[name].equal(weights[name]) for name in found if name.endswith("weight"))


@pytest.mark.parametrize(
    ("flag", "complaint"),
    [
        ("share_all_embeddings", "'share_all_embeddings' cannot be false"),
        ("nonsense", "unknown option 'nonsense'"),
        ("fp16", "Set `resources.mixed_precision` instead"),
    ],
)
def test_a_flag_that_is_false_is_not_ignored(project, flag, complaint):
    project.tiny(training={"fairseq": {flag: False}}, architectures={"base": {"tie": "all"}})
    with pytest.raises(UserError, match=f"systems.mine.training.fairseq: .*{complaint}"):
        check_training(project.plan())


def test_false_takes_back_an_inherited_flag(project):
    plain = project.tiny().build("models/mine/model.pt", last_step=False)
    project.configure(
        training={"fairseq": {"layernorm_embedding": True}},
        systems={"mine": {"training": {"fairseq": {"layernorm_embedding": False}}}},
    )
    assert "rule train:" in run_snakemake(project, "-n")
    assert project.build("models/mine/model.pt", last_step=False) == plain
