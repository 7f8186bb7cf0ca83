"""The fast path of fine-tuning, and split batches, make the plain path's updates."""

import pytest
import torch

from mtadapt.device import Device
from mtadapt.encoding.symbols import Symbols
from mtadapt.encoding.tags import Tagging
from mtadapt.errors import UserError
from mtadapt.families.huggingface import learner as learner_module
from mtadapt.families.huggingface.learner import HuggingFaceLearner
from mtadapt.models.bundle import Bundle
from mtadapt.models.protocols import Start, Worker
from stand_in_cards import updated
from tiny_pretrained import KINDS


@pytest.fixture
def learners(project, adopting):
    """Gives a batch of unequal lengths, and a learner for each value of `fast_path`."""

    def make(kind, paths, **training):
        training = {"label_smoothing": 0.1, **training}
        if not (project / "model").exists():
            adopting(project, kind=kind, pretrained_training=training)
        parent = Bundle.open(project.build("models/stock/bundle.json").parent)
        plan = project.plan()
        settings = plan.models.model(plan.trained["tuned"]).spec.training
        pairs = parent.framing().pairs(project.segments("tune")[:6], Tagging())
        assert len({len(pair.source) for pair in pairs}) > 1
        # One symbol more, as LoRA trains only new rows.
        symbols = [*parent.vocabulary.symbols(parent.langs).target, "§"]
        pairs[0].source.append(len(symbols) - 1)
        start = Start(parent.langs, Symbols(symbols, symbols), None, parent.checkpoint, 10)
        return pairs, [
            HuggingFaceLearner(start, settings, Worker(Device(fast_path=fast))) for fast in paths
        ]

    return make


def gradients(learner):
    """Adam's first moments, which are a running mean of them."""
    return [state["exp_avg"] for state in learner._adam.state()["state"].values()]


@pytest.mark.parametrize("way", [{}, {"lora": {"rank": 2}}], ids=["full", "lora"])
@pytest.mark.parametrize("kind", KINDS)
def test_losses_and_gradients_are_those_of_the_plain_path(learners, kind, way):
    pairs, (fast, plain) = learners(kind, (True, False), relative_lr=1e-4, **way)
    assert "fused loss" in fast.fast_parts and not plain.fast_parts
    for _ in range(2):
        assert updated(fast, [pairs]) == pytest.approx(updated(plain, [pairs]), rel=1e-5)
    assert max(gradient.abs().max() for gradient in gradients(plain)) > 1e-4
    torch.testing.assert_close(gradients(fast), gradients(plain), rtol=1e-3, atol=1e-6)


def holding(learner, most_pairs, monkeypatch):
    """It runs out of memory as a GPU would, after an earlier part has left its gradients."""
    losses, calls = learner.model.losses, []

    def limited(batch, smoothing):
        calls.append(batch.shape.rows)
        if batch.shape.rows > most_pairs:
            raise torch.OutOfMemoryError
        return losses(batch, smoothing)

    monkeypatch.setattr(learner.model, "losses", limited)
    return calls


def test_a_batch_that_does_not_fit_is_split_with_the_same_update(learners, monkeypatch):
    pairs, (whole, split) = learners("t5", (True, True))
    batches, calls = [pairs[:1], pairs[1:]], holding(split, 2, monkeypatch)
    assert updated(split, batches) == pytest.approx(updated(whole, batches), rel=1e-5)
    assert calls == [1, 4, 1, 2, 2]
    torch.testing.assert_close(gradients(split), gradients(whole), rtol=1e-3, atol=1e-6)


@pytest.mark.parametrize("way", [{}, {"lora": {"rank": 2}}], ids=["full", "lora"])
def test_a_cpu_takes_a_large_lora_batch_in_parts_with_the_same_update(learners, monkeypatch, way):
    pairs, (whole,) = learners("t5", (True,), **way)
    loss = updated(whole, [pairs])
    config, longest = whole.model.network.config, max(whole.example(pair).length for pair in pairs)
    four_pairs = 4 * (longest + 1) * config.d_model * 2 * config.num_layers
    monkeypatch.setattr(learner_module, "MOST_LORA_STATES_ON_CPU", four_pairs)
    _, (split,) = learners("t5", (True,), **way)
    calls = holding(split, len(pairs), monkeypatch)
    assert updated(split, [pairs]) == pytest.approx(loss, rel=1e-5)
    assert calls == ([4, 1] if way else [5])
    torch.testing.assert_close(gradients(split), gradients(whole), rtol=1e-3, atol=1e-6)


def test_a_model_that_cannot_hold_one_pair_is_refused(learners, monkeypatch):
    pairs, (learner,) = learners("t5", (True,))
    holding(learner, 0, monkeypatch)
    with pytest.raises(UserError, match="even one pair"):
        updated(learner, [pairs])
