"""Telling a model that has learnt nothing from one that is merely weak."""

from math import log2
from typing import Any

from mtadapt.store.artefacts import Artefact
from mtadapt.store.files import stored_lines

LEAST_DEV_BLEU = 0.5


def failure_to_learn(model: Artefact[Any]) -> str | None:
    """What is wrong with a finished training, if anything."""
    bundle = model.result()
    validations = bundle.get("validations", [])
    losses = [validation["loss"] for validation in validations if "loss" in validation]
    scores = [validation["bleu"] for validation in validations if "bleu" in validation]
    if scores and max(scores) < LEAST_DEV_BLEU:
        sign = f"its best dev BLEU is {max(scores):.2f}"
    elif losses and min(losses) >= _loss_of_guessing(model, bundle["langs"][1]):
        sign = f"its best dev loss, {min(losses):.3g}, is no better than guessing"
    else:
        return None
    return (
        f"'{model.name}' has learnt next to nothing: {sign}. If it diverged, lower its "
        "`training.lr` or `relative_lr`. Otherwise train it longer, or check its corpora."
    )


def _loss_of_guessing(model: Artefact[Any], lang: str) -> float:
    return log2(sum(1 for _ in stored_lines(model.folder / f"dict.{lang}.txt")))
