"""What replaces fairseq's own code for speed gives fairseq's results."""

import copy

import pytest
import torch

from mtadapt.encoding.symbols import Symbols
from mtadapt.nmt.adam import FusedAdam
from mtadapt.nmt.batches import encoder_input, padded
from mtadapt.nmt.compat import fairseq
from mtadapt.nmt.criterion import ROWS_AT_ONCE
from mtadapt.nmt.models import build_trainer
from mtadapt.nmt.settings import Architecture, Training
from mtadapt.nmt.workers import Team, Worker


@pytest.mark.parametrize("tie", ["none", "all"])
def test_the_loss_and_its_gradients_equal_fairseqs(tmp_path, tie):
    trainer = build_trainer(
        ["en", "fr"],
        Symbols(*[[f"piece{n}" for n in range(50)]] * 2),
        Architecture(1, 1, 16, 32, 2, True, tie),
        Training(1e-3, 1, (0.9, 0.98), 0, 0, 0.1, 100, 1, 1, 1, 1, 1, "continue"),
        Worker(Team(1, False, 1, False), torch.device("cpu"), torch.float32),
        tmp_path,
    )
    sentences = [torch.randint(4, 50, (length,)).tolist() for length in range(1, 25)]
    target = padded(sentences)
    inputs = {**encoder_input(sentences), "prev_output_tokens": target}
    sample = {"net_input": inputs, "target": target, "ntokens": sum(map(len, sentences))}
    assert sample["ntokens"] > 2 * ROWS_AT_ONCE
    model = trainer.get_model()
    criterions = fairseq.criterions.label_smoothed_cross_entropy
    stock = criterions.LabelSmoothedCrossEntropyCriterion(trainer.task, False, 0.1)
    ours, theirs = trainer.criterion(model, sample), stock(model, sample)
    torch.testing.assert_close(ours, theirs)
    torch.testing.assert_close(
        *(torch.autograd.grad(loss / 100, model.parameters()) for loss, _, _ in (ours, theirs))
    )


def test_fused_adam_equals_fairseqs_and_takes_over_its_state():
    torch.manual_seed(0)
    weights = [torch.nn.Parameter(torch.randn(5, 7)), torch.nn.Parameter(torch.randn(3))]
    copies = copy.deepcopy(weights)
    settings = {"lr": 0.1, "betas": (0.9, 0.98), "eps": 1e-2, "weight_decay": 0.1}
    stock, fused = fairseq.optim.adam.Adam(weights, **settings), FusedAdam(copies, **settings)
    for step in range(6):
        if step == 3:
            fused.load_state_dict(copy.deepcopy(stock.state_dict()))
        for weight, twin in zip(weights, copies, strict=True):
            weight.grad = twin.grad = torch.randn_like(weight)
        stock.step()
        fused.step()
        torch.testing.assert_close(copies, weights)
    torch.testing.assert_close(fused.state_dict()["state"], stock.state_dict()["state"])
