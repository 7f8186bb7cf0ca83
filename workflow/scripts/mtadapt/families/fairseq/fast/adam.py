"""fairseq's Adam in one pass over each weight. Its state, and so a checkpoint, is the same."""

import math
from typing import Any

import torch

from mtadapt.families.fairseq.compat import fairseq

_Stock: Any = fairseq.optim.adam.Adam


class FusedAdam(_Stock):  # type: ignore[misc]
    @torch.no_grad()
    def step(self, closure: None = None) -> None:
        (group,) = self.param_groups
        weights = [weight for weight in group["params"] if weight.grad is not None]
        states = [self.state[weight] for weight in weights]
        for weight, state in zip(weights, states, strict=True):
            if not state:
                zeros = {name: torch.zeros_like(weight) for name in ("exp_avg", "exp_avg_sq")}
                state.update(step=0, **zeros)
            state["step"] += 1
        step, (beta1, beta2) = states[0]["step"], group["betas"]
        torch._fused_adamw_(
            weights,
            [weight.grad for weight in weights],
            [state["exp_avg"] for state in states],
            [state["exp_avg_sq"] for state in states],
            [],
            [weights[0].new_full((), step)] * len(weights),
            lr=group["lr"],
            beta1=beta1,
            beta2=beta2,
            weight_decay=group["weight_decay"],
            # fairseq adds it before the bias correction, and torch after.
            eps=group["eps"] / math.sqrt(1 - beta2**step),
            amsgrad=False,
            maximize=False,
        )
