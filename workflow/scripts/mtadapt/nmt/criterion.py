"""fairseq's label-smoothed cross-entropy, with its gradient made in one pass.

Autograd would build several tensors of tokens by vocabulary, which a small model spends much
of its time on.
"""

from typing import Any

import torch

from mtadapt.nmt.compat import fairseq

_Stock: Any = fairseq.criterions.label_smoothed_cross_entropy.LabelSmoothedCrossEntropyCriterion


class _SmoothedLoss(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, logits: torch.Tensor, target: torch.Tensor, smoothing: float, padding: int
    ) -> tuple[torch.Tensor, torch.Tensor]:
        log_probs = logits.log_softmax(-1, dtype=torch.float32)
        is_real = target.ne(padding).unsqueeze(-1)
        ctx.on_each = smoothing / (logits.size(-1) - 1)
        ctx.on_target = 1 - smoothing - ctx.on_each
        nll = -(log_probs.gather(-1, target.unsqueeze(-1)) * is_real).sum()
        spread = -(log_probs.sum(-1, keepdim=True) * is_real).sum()
        ctx.save_for_backward(log_probs, target, is_real)
        ctx.mark_non_differentiable(nll)
        return ctx.on_target * nll + ctx.on_each * spread, nll

    @staticmethod
    def backward(ctx: Any, *incoming: torch.Tensor) -> tuple[torch.Tensor, None, None, None]:
        log_probs, target, is_real = ctx.saved_tensors
        gradient = log_probs.exp_().sub_(ctx.on_each)
        gradient.scatter_(-1, target.unsqueeze(-1), -ctx.on_target, reduce="add")
        return gradient.mul_(is_real * incoming[0]), None, None, None


class LabelSmoothedCrossEntropyCriterion(_Stock):  # type: ignore[misc]
    """Named as fairseq's own, because stock fairseq checks the name when it resumes."""

    def compute_loss(
        self, model: Any, net_output: Any, sample: dict[str, Any], reduce: bool = True
    ) -> Any:
        loss: Any = _SmoothedLoss
        return loss.apply(net_output[0], sample["target"], self.eps, self.padding_idx)
