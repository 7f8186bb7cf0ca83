"""Children of a tiny model, in full and with LoRA: what they learn, keep and resume."""

import logging

import pytest
import torch

from mtadapt.encoding.tags import Tagging
from mtadapt.families.huggingface.checkpoints import Checkpoint
from projects import Project
from tiny_pretrained import KINDS
from training_jobs import TrainingJob, resumed_at

LORA = {"lora": {"rank": 2}}
WAYS = pytest.mark.parametrize("way", [{}, LORA], ids=["full", "lora"])


def weights(project, system="tuned"):
    return Checkpoint.read(project.bundle(system).checkpoint).weights


@WAYS
@pytest.mark.parametrize("kind", KINDS)
def test_a_child_learns_and_its_bundle_is_the_model_that_was_validated(
    project, adopting, kind, way
):
    adopting(project, kind=kind, pretrained_training=way)
    first, *_, last = project.manifest("tuned")["validations"]
    assert (first["step"], last["step"]) == (0, 6)
    assert last["loss"] < first["loss"]
    pairs = project.bundle("tuned").framing().pairs(project.segments("tune"), Tagging())
    bits = project.bundle("tuned").load().bits_a_piece(pairs)
    assert bits == pytest.approx(project.manifest("tuned")["dev_loss"], abs=1e-4)


def test_lora_changes_matrices_by_its_rank_and_learns_its_tags(project, adopting):
    untagged = {"like": "tuned", "tags": []}
    adopting(
        project,
        pretrained_training=LORA,
        systems={"tuned": {"tags": ["domain"]}, "untagged": untagged},
    )
    before, after, plain = (weights(project, name) for name in ("stock", "tuned", "untagged"))
    matrix, norm = (
        "encoder.block.0.layer.0.SelfAttention.q.weight",
        "encoder.final_layer_norm.weight",
    )
    assert torch.linalg.matrix_rank(after[matrix] - before[matrix], atol=1e-5) == 2
    assert torch.equal(after[norm], before[norm])
    original, tag = (
        project.bundle("stock").vocabulary["en"].pieces,
        project.bundle("tuned").vocabulary["en"].pieces,
    )
    assert torch.equal(after["shared.weight"][:original], before["shared.weight"][:original])
    changed = (after["shared.weight"][tag:] != plain["shared.weight"][tag:]).any(dim=1)
    assert changed.nonzero().tolist() == [[0]]


@WAYS
def test_a_killed_training_resumes_to_the_same_weights(tmp_path, adopting, way):
    training = {**way, "max_updates": 90, "validate_every": 30, "dropout": 0.1}
    whole, killed = (
        adopting(Project(tmp_path / name), pretrained_training=training) for name in "ab"
    )
    job = TrainingJob(killed, "tuned")
    with job.start() as process:
        assert any("update 60: dev loss" in line for line in process.stderr)
        process.kill()
    assert not (job.folder / "bundle.json").exists()
    assert resumed_at(job.finish()) in (30, 60)
    torch.testing.assert_close(weights(killed), weights(whole), rtol=0, atol=0)
    assert killed.manifest("tuned")["validations"] == whole.manifest("tuned")["validations"]


@pytest.mark.parametrize("resources", [{"cpu_workers": 2}, {"fast_path": False}], ids=str)
def test_two_workers_and_the_plain_path_make_the_same_updates(tmp_path, adopting, resources):
    training = {"batches_per_update": 3, "relative_lr": 3e-3}
    usual, other = (
        adopting(Project(tmp_path / name), pretrained_training=training) for name in "ab"
    )
    TrainingJob(other.configure(resources=resources), "tuned").finish()
    ways = [
        (run.manifest("tuned")["workers"], run.manifest("tuned")["fast_path"])
        for run in (usual, other)
    ]
    assert ways[0] != ways[1]
    torch.testing.assert_close(weights(other), weights(usual), rtol=0, atol=1e-4)
    name = "decoder.block.0.layer.2.DenseReluDense.wi.weight"
    assert (weights(usual)[name] - weights(usual, "stock")[name]).abs().max() > 1e-3


@pytest.mark.parametrize(
    "more", [{}, {"average_last": 2, "average_every": 3}], ids=["best", "mean"]
)
def test_a_child_that_is_worse_translates_as_its_parent(project, adopting, caplog, more):
    wrecked = {"tags": ["domain"], "priming": {}, "training": {"relative_lr": 30, **more}}
    adopting(project, systems={"tuned": wrecked})
    with caplog.at_level(logging.WARNING):
        assert project.manifest("tuned")["selected_update"] == 0
    assert "keeps its parent's weights" in caplog.text
    child, parent = (project.build(f"translations/{name}/exam.txt") for name in ("tuned", "stock"))
    assert child.read_text() == parent.read_text()


def test_patience_counts_from_the_parent(project, adopting):
    adopting(project, pretrained_training={"relative_lr": 30, "max_updates": 99, "patience": 2})
    assert [validation["step"] for validation in project.manifest("tuned")["validations"]] == [
        0,
        3,
        6,
    ]


@WAYS
def test_an_average_is_the_mean_of_whole_models(project, adopting, way, monkeypatch):
    monkeypatch.setattr(
        "mtadapt.training.checkpoints.CheckpointFolder.keep_only_last", lambda _: None
    )
    adopting(project, pretrained_training={**way, "average_last": 2, "average_every": 3})
    paths = sorted(project.bundle("tuned").folder.glob("checkpoints/snapshot-*.pt"))
    first, second = (Checkpoint.read(path).weights for path in paths)
    assert project.manifest("tuned")["averaged_updates"] == [3, 6]
    torch.testing.assert_close(weights(project), {n: (first[n] + second[n]) / 2 for n in first})
