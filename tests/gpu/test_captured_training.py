"""Whole trainings on a card's fast path. In `make test`, the CPU replays recorded operations."""

import pytest
from test_gpu import GPUS, TRAINING, losses, trained

from mtadapt.models.protocols import Worker
from projects import Project
from stand_in_cards import record_graphs
from tiny_pretrained import save_tiny
from training_jobs import TrainingJob

HYBRID = {"encoder_layers": 2, "decoder_layers": 1, "recurrent_layers": 1, "chunk_size": 8}
HYBRID |= {"width": 16, "feed_forward": 16, "heads": 2}
BRIEF = TRAINING | {"max_updates": 12, "validate_every": 6, "warmup_updates": 2}


def job_of(folder, model, fast_path):
    project = Project(folder).tiny(training=BRIEF, resources={"fast_path": fast_path})
    if model == "hybrid":
        project.configure(architectures={"own": HYBRID}, systems={"mine": {"architecture": "own"}})
    else:
        stock = {"direction": "en-fr", "pretrained": str(save_tiny("t5", project / "model"))}
        mine = {"from": "stock", "training": BRIEF | {"lora": {"rank": 2}, "relative_lr": 0.01}}
        project.configure(systems={"stock": stock, "mine": mine})
    return TrainingJob(project)


@pytest.mark.parametrize("model", ["hybrid", "t5_with_lora"])
def test_a_captured_training_learns_as_the_plain_one(tmp_path, monkeypatch, model):
    plain = trained(job_of(tmp_path / "plain", model, False))
    if not GPUS:
        monkeypatch.setattr(Worker, "pads_batches", True)
        record_graphs(monkeypatch)
    captured = trained(job_of(tmp_path / "captured", model, True))
    assert "CUDA graphs" in captured.manifest()["fast_path"]
    assert not plain.manifest()["fast_path"]
    assert losses(plain)[-1] < losses(plain)[0]
    assert losses(captured) == pytest.approx(losses(plain), rel=0.03 if GPUS else 1e-3)
