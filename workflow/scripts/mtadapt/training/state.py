"""How far a training has come."""

from dataclasses import dataclass, field

from mtadapt.store.files import Json


@dataclass
class State:
    """What a resumed run must know. Steps are this system's own updates, not its parent's."""

    step: int = 0
    best_step: int | None = None
    best_bleu: float | None = None
    best_loss: float | None = None
    validations: list[Json] = field(default_factory=list)
    """Each has a `step`, and a `bleu` or a `loss`."""
    snapshots: list[int] = field(default_factory=list)
    """The steps whose weights are to be averaged."""
    seconds: float = 0.0

    def record(self, metric: str, value: float) -> None:
        validation = {"step": self.step, metric: value}
        self.validations.append(validation)
        # A tie goes to the later model, which matters while every score is 0.
        if _merit(validation) >= max(map(_merit, self.validations)):
            self.best_step = self.step
            self.best_bleu, self.best_loss = validation.get("bleu"), validation.get("loss")

    def stalled_for(self) -> int:
        """How many validations have passed since the score last improved."""
        merits = list(map(_merit, self.validations))
        return len(merits) - 1 - merits.index(max(merits)) if merits else 0

    def is_validated(self) -> bool:
        return bool(self.validations) and self.validations[-1]["step"] == self.step

    def best(self) -> str:
        if self.best_loss is not None:
            return f", best dev loss {self.best_loss:.2f}"
        return "" if self.best_bleu is None else f", best dev BLEU {self.best_bleu:.1f}"


def _merit(validation: Json) -> float:
    return float(validation["bleu"] if "bleu" in validation else -validation["loss"])
