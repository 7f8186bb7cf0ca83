"""fairseq's label-smoothed cross-entropy, which on the CPU never holds all the logits.

A few rows at a time stay in the cache, from the output layer to its gradient.
"""

from typing import Any

import torch

from mtadapt.nmt.compat import fairseq

_Stock: Any = fairseq.criterions.label_smoothed_cross_entropy.LabelSmoothedCrossEntropyCriterion
ROWS_AT_ONCE = 128


class _ProjectedLoss(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, states: torch.Tensor, weight: torch.Tensor, target: torch.Tensor, smoothing: float
    ) -> tuple[torch.Tensor, torch.Tensor]:
        on_each = smoothing / (len(weight) - 1)
        on_target = 1 - smoothing - on_each
        nll, spread = torch.zeros(()), torch.zeros(())
        by_states, by_weight = [], torch.zeros_like(weight)
        chunks = zip(
            *(torch.split(x, ROWS_AT_ONCE) for x in (states, target[:, None])), strict=True
        )
        for rows, wanted in chunks:
            log_probs = (rows @ weight.T).log_softmax(-1, dtype=torch.float32)
            nll -= log_probs.gather(-1, wanted).sum()
            spread -= log_probs.sum()
            by_logits = (
                log_probs.exp_().sub_(on_each).scatter_(-1, wanted, -on_target, reduce="add")
            )
            by_states.append(by_logits @ weight)
            by_weight += by_logits.T @ rows
        ctx.save_for_backward(torch.cat(by_states), by_weight)
        ctx.mark_non_differentiable(nll)
        return on_target * nll + on_each * spread, nll

    @staticmethod
    def backward(ctx: Any, *incoming: torch.Tensor) -> tuple[torch.Tensor | None, ...]:
        by_states, by_weight = ctx.saved_tensors
        return by_states * incoming[0], by_weight * incoming[0], None, None


class LabelSmoothedCrossEntropyCriterion(_Stock):  # type: ignore[misc]
    """Named as fairseq's own, because stock fairseq checks the name when it resumes."""

    def forward(self, model: Any, sample: dict[str, Any], reduce: bool = True) -> Any:
        target = sample["target"]
        if target.is_cuda:
            return super().forward(model, sample, reduce)
        states, _ = model(**sample["net_input"], features_only=True)
        is_real = target.ne(self.padding_idx)
        function: Any = _ProjectedLoss
        loss, nll = function.apply(
            states[is_real], model.decoder.output_projection.weight, target[is_real], self.eps
        )
        statistics = {
            "loss": loss.detach(),
            "nll_loss": nll,
            "ntokens": sample["ntokens"],
            "nsentences": len(target),
            "sample_size": sample["ntokens"],
        }
        return loss, sample["ntokens"], statistics
