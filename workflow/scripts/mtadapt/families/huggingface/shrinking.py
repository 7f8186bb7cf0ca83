"""A smaller model made of a larger one's weights: fewer symbols, and fewer decoder layers."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from mtadapt.errors import UserError
from mtadapt.families.huggingface.architectures import T5_AND_ITS_KIN
from mtadapt.families.huggingface.checkpoints import Checkpoint
from mtadapt.families.huggingface.importing import dimensions_of
from mtadapt.models.protocols import Dimensions

_OF_A_DECODER_LAYER = re.compile(r"(.*decoder\.(?:block|layers)\.)(\d+)(\..*)")


def shrink(
    parent: Path, symbols: Sequence[str], decoder_layers: int | None, destination: Path
) -> Dimensions:
    whole = Checkpoint.read(parent)
    original = len(set(whole.symbols[: whole.original]).intersection(symbols))
    smaller = replace(whole.for_symbols(symbols), original=original)
    if decoder_layers:
        smaller = _with_decoder_layers(smaller, decoder_layers)
    smaller.write(destination)
    return dimensions_of(smaller.config)


def _with_decoder_layers(checkpoint: Checkpoint, count: int) -> Checkpoint:
    """They are spaced evenly from the first, which in T5 holds the positions, to the last."""
    layers = dimensions_of(checkpoint.config).decoder_layers
    if count > layers:
        raise UserError(f"`student.decoder_layers` is {count}, but its parent has only {layers}.")
    places = {round(n * (layers - 1) / max(count - 1, 1)): n for n in range(count)}
    weights = {}
    for name, weight in checkpoint.weights.items():
        layer = _OF_A_DECODER_LAYER.fullmatch(name)
        if not layer:
            weights[name] = weight
        elif int(layer[2]) in places:
            weights[f"{layer[1]}{places[int(layer[2])]}{layer[3]}"] = weight
    is_t5 = checkpoint.config["model_type"] in T5_AND_ITS_KIN
    config = checkpoint.config | {"num_decoder_layers" if is_t5 else "decoder_layers": count}
    return replace(checkpoint, config=config, weights=weights)
