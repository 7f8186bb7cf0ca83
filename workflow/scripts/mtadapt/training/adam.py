"""The optimiser and the schedule with which a pretrained model is fine-tuned."""

from collections.abc import Sequence
from typing import Any

import torch
from torch.nn import Parameter

from mtadapt.config.schema.training import Training


class Adam:
    """Gives each weight a peak rate of its own."""

    def __init__(
        self,
        weights: Sequence[Parameter],
        rates: Sequence[float],
        training: Training,
        last_step: int,
        as_one_group: bool,
    ) -> None:
        """`as_one_group` suits a card, which a launch for each weight would leave mostly idle.

        One launch then finds every weight's move at a rate of 1, and two more scale and apply them.
        """
        self._weights, self._rates = list[torch.Tensor](weights), list(rates)
        self._training, self._last_step = training, last_step
        self.steps = 0
        self._moves = [torch.zeros_like(weight) for weight in weights] if as_one_group else []
        groups = [self._moves] if as_one_group else [[weight] for weight in self._weights]
        self._optimizer = torch.optim.AdamW(
            [{"params": group} for group in groups],
            betas=training.adam_betas,
            weight_decay=0,
            fused=True,
        )

    @torch.no_grad()
    def step(self) -> torch.Tensor:
        """Clip the gradients, move the weights, and return the gradients' norm."""
        norm = clip_gradients(self._weights, self._training.clip_norm)
        rates = [rate * self.share_of_rate() for rate in self._rates]
        if self._moves:
            self._step_as_one(rates)
        else:
            for group, rate in zip(self._optimizer.param_groups, rates, strict=True):
                group["lr"] = rate
            self._optimizer.step()
        self.steps += 1
        return norm

    def share_of_rate(self) -> float:
        """It rises through the warm-up, and falls in a line to nothing after the last update."""
        warmup = min(self._training.warmup_updates, self._last_step)
        falling = (self._last_step - self.steps) / (self._last_step - warmup + 1)
        return min((self.steps + 1) / warmup, falling)

    def state(self) -> dict[str, Any]:
        return self._optimizer.state_dict()

    def load(self, state: dict[str, Any], steps: int) -> None:
        """The state may be from another device, and so from other groups."""
        self._optimizer.load_state_dict(self.state() | {"state": state["state"]})
        self.steps = steps

    def _step_as_one(self, rates: list[float]) -> None:
        for move, weight in zip(self._moves, self._weights, strict=True):
            move.grad = weight.grad
        self._optimizer.param_groups[0]["lr"] = 1.0
        torch._foreach_zero_(self._moves)
        self._optimizer.step()
        torch._foreach_mul_(self._moves, rates)
        torch._foreach_add_(self._weights, self._moves)


def clip_gradients(weights: Sequence[torch.Tensor], largest_norm: float) -> torch.Tensor:
    """Return their norm from before. A `largest_norm` of 0 leaves them as they are."""
    norm = torch.nn.utils.get_total_norm([w.grad for w in weights if w.grad is not None])
    if largest_norm:
        torch.nn.utils.clip_grads_with_norm_(weights, largest_norm, norm)
    return norm
