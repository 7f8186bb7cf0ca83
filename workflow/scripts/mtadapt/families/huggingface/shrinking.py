"""A smaller model made of a larger one's weights: fewer symbols, and fewer layers."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from mtadapt.errors import UserError
from mtadapt.families.huggingface.checkpoints import Checkpoint
from mtadapt.families.huggingface.importing import dimensions_of, layers_key
from mtadapt.models.protocols import Dimensions, Stack


def shrink(
    parent: Path, symbols: Sequence[str], layers: Mapping[Stack, int], destination: Path
) -> Dimensions:
    whole = Checkpoint.read(parent)
    original = len(set(whole.symbols[: whole.original]).intersection(symbols))
    smaller = replace(whole.for_symbols(symbols), original=original)
    for stack, count in layers.items():
        smaller = _with_layers(smaller, stack, count)
    smaller.write(destination)
    return dimensions_of(smaller.config)


def _with_layers(checkpoint: Checkpoint, stack: Stack, count: int) -> Checkpoint:
    """They are spaced evenly from the first, which in T5 holds the positions, to the last."""
    key = layers_key(checkpoint.config, stack)
    layers = checkpoint.config[key]
    if count > layers:
        raise UserError(f"`student.{stack}_layers` is {count}, but its parent has only {layers}.")
    places = {round(n * (layers - 1) / max(count - 1, 1)): n for n in range(count)}
    weights = {}
    for name, weight in checkpoint.weights.items():
        layer = re.fullmatch(rf"(.*{stack}\.(?:block|layers)\.)(\d+)(\..*)", name)
        if not layer:
            weights[name] = weight
        elif int(layer[2]) in places:
            weights[f"{layer[1]}{places[int(layer[2])]}{layer[3]}"] = weight
    return replace(checkpoint, config=checkpoint.config | {key: count}, weights=weights)
