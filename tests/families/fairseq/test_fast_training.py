"""What replaces fairseq's own code for speed gives fairseq's results."""

import copy

import pytest
import torch

from mtadapt.config.schema.training import Training
from mtadapt.device import Device
from mtadapt.encoding.symbols import Symbols
from mtadapt.families.fairseq.building import build_trainer, fused_parts
from mtadapt.families.fairseq.compat import fairseq
from mtadapt.families.fairseq.fast.adam import FusedAdam
from mtadapt.families.fairseq.fast.loss import ROWS_AT_ONCE
from mtadapt.families.fairseq.samples import encoder_input, padded
from mtadapt.models.protocols import Worker
from mtadapt.models.torch_device import computing_in
from small_models import sized

CPU = torch.device("cpu")
SMALL = sized(2, 2, 16, 32, 2, pre_norm=True, tie="all")
HYBRID = SMALL.model_copy(update={"recurrent_layers": 1, "chunk_size": 4})
STOCK_LOSS = fairseq.criterions.label_smoothed_cross_entropy.LabelSmoothedCrossEntropyCriterion


def trainer_of(architecture, fast_path=None, **options):
    return build_trainer(
        ["en", "fr"],
        Symbols(*[[f"piece{n}" for n in range(50)]] * 2),
        architecture,
        Training(dropout=0, fairseq=options),
        Worker(Device(fast_path=fast_path)),
    )


def padded_sample():
    sentences = [torch.randint(4, 50, (length,)).tolist() for length in range(1, 48)]
    target = padded(sentences)
    inputs = {**encoder_input(sentences[::-1]), "prev_output_tokens": target}
    assert sum(map(len, sentences)) > 2 * ROWS_AT_ONCE
    return {"net_input": inputs, "target": target, "ntokens": sum(map(len, sentences))}


@pytest.mark.parametrize(
    ("architecture", "options"),
    [
        (SMALL, {}),
        (sized(2, 2, 16, 32, 2, tie="none"), {}),
        (HYBRID, {}),
        (SMALL, {"activation_fn": "gelu"}),
        (SMALL, {"decoder_layerdrop": 1}),
    ],
)
def test_the_loss_and_its_gradients_equal_fairseqs(architecture, options):
    trainer = trainer_of(architecture, **options)
    model, sample = trainer.get_model(), padded_sample()
    stock = STOCK_LOSS(trainer.task, False, 0.1)
    ours, theirs = trainer.criterion(model, sample), stock(model, sample)
    torch.testing.assert_close(ours, theirs)
    torch.testing.assert_close(
        *(
            torch.autograd.grad(loss / 100, model.parameters(), materialize_grads=True)
            for loss, _, _ in (ours, theirs)
        )
    )


@pytest.mark.parametrize("architecture", [SMALL, HYBRID])
def test_bfloat16_follows_fairseqs_float32(architecture):
    trainer = trainer_of(architecture)
    model, sample = trainer.get_model(), padded_sample()
    with computing_in(torch.bfloat16, CPU):
        ours = trainer.criterion(model, sample)[0]
    theirs = STOCK_LOSS(trainer.task, False, 0.1)(model, sample)[0]
    assert ours.item() == pytest.approx(theirs.item(), rel=1e-3)
    weights = [weight for weight in model.parameters() if weight.ndim == 2]
    gradients = (torch.autograd.grad(loss, weights) for loss in (ours, theirs))
    for rounded, exact in zip(*gradients, strict=True):
        assert (rounded - exact).norm() < 0.05 * exact.norm()


@pytest.mark.parametrize("precision", [torch.float32, torch.bfloat16])
@pytest.mark.parametrize("kind", ["dropout", "attention_dropout", "activation_dropout"])
def test_each_dropout_acts_in_training_only(kind, precision):
    trainer, sample = trainer_of(SMALL, **{kind: 0.5}), padded_sample()
    for training in (True, False):
        model = trainer.get_model().train(training)
        with computing_in(precision, CPU):
            first, second = (trainer.criterion(model, sample)[0].item() for _ in range(2))
        assert (first != second) == training


def test_the_fast_path_can_be_switched_off():
    trainer = trainer_of(SMALL, fast_path=False)
    assert type(trainer.criterion) is STOCK_LOSS
    assert type(trainer.optimizer.optimizer) is fairseq.optim.adam.Adam
    assert fused_parts(trainer) == []


@pytest.mark.parametrize(
    ("options", "parts"),
    [
        ({}, ["layers", "loss", "Adam"]),
        ({"activation_fn": "gelu"}, ["loss", "Adam"]),
        ({"sentence_avg": True}, ["Adam"]),
        ({"optimizer": "sgd"}, ["layers", "loss"]),
    ],
)
def test_the_parts_that_run_fused_are_named(options, parts):
    assert fused_parts(trainer_of(SMALL, **options)) == parts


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
