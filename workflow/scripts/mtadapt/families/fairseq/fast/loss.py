"""fairseq's label-smoothed cross-entropy, without ever holding all the logits.

A few rows at a time stay in the cache, from the output layer to its gradient.
"""

from typing import Any

import torch

from mtadapt.families.fairseq.compat import fairseq
from mtadapt.families.fairseq.fast import layers as fused
from mtadapt.families.fairseq.shapes import trains_plainly

_Stock: Any = fairseq.criterions.label_smoothed_cross_entropy.LabelSmoothedCrossEntropyCriterion
ROWS_AT_ONCE = 512
_LEAST_PROBABILITY = torch.finfo(torch.float32).tiny


class _ProjectedLoss(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, states: torch.Tensor, weight: torch.Tensor, target: torch.Tensor, smoothing: float
    ) -> tuple[torch.Tensor, torch.Tensor]:
        on_each = smoothing / (len(weight) - 1)
        on_target = 1 - smoothing - on_each
        # The share of every symbol is linear in the logits, so it needs no pass over them.
        all_states, all_weights = states.sum(0, dtype=weight.dtype), weight.sum(0)  # (width)
        nll, spread = weight.new_zeros(()), -(all_states * all_weights).sum()
        by_states, by_weight = [], (-on_each * all_states).repeat(len(weight), 1)
        chunks = zip(
            *(torch.split(x, ROWS_AT_ONCE) for x in (states, target[:, None])), strict=True
        )
        for rows, wanted in chunks:
            logits = rows @ weight.T  # (rows, symbols)
            probabilities = logits.softmax(-1, dtype=torch.float32)
            # The logarithms follow from the target's, which spares a second pass of exponentials.
            surprise = -probabilities.gather(-1, wanted).clamp_(min=_LEAST_PROBABILITY).log_()
            nll += surprise.sum()
            spread += len(weight) * (surprise + logits.gather(-1, wanted)).sum()
            by_logits = probabilities.scatter_(-1, wanted, -on_target, reduce="add")
            by_logits = by_logits.to(logits.dtype)
            by_states.append(by_logits @ weight)
            if by_logits.dtype == by_weight.dtype:
                by_weight.addmm_(by_logits.T, rows)
            else:
                by_weight += by_logits.T @ rows
        ctx.save_for_backward(torch.cat(by_states) - on_each * all_weights, by_weight)
        ctx.mark_non_differentiable(nll)
        return on_target * nll + on_each * spread, nll

    @staticmethod
    def backward(ctx: Any, *incoming: torch.Tensor) -> tuple[torch.Tensor | None, ...]:
        by_states, by_weight = ctx.saved_tensors
        return by_states * incoming[0], by_weight * incoming[0], None, None


class LabelSmoothedCrossEntropyCriterion(_Stock):  # type: ignore[misc]
    """Named as fairseq's own, because stock fairseq checks the name when it resumes."""

    def forward(self, model: Any, sample: dict[str, Any], reduce: bool = True) -> Any:
        target, inputs = sample["target"], sample["net_input"]
        if trains_plainly(model):
            states = fused.decoder_states(model, inputs["src_tokens"], inputs["prev_output_tokens"])
        else:
            states, _ = model(**inputs, features_only=True)
        is_real = target.ne(self.padding_idx)  # (batch, time)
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
