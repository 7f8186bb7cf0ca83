"""The base: a model's published weights, which are stored once for all of its descendants."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any
from weakref import WeakSet

import torch

from mtadapt.encoding.framing import Framing
from mtadapt.encoding.vocabulary import Vocabulary
from mtadapt.errors import UserError
from mtadapt.families.causal.adapters import Adapter
from mtadapt.models.bundle import BASE
from mtadapt.models.protocols import Dimensions
from mtadapt.models.transformers_library import load_network, read_config, transformers
from mtadapt.store.digests import sha256_of
from mtadapt.store.files import (
    Json,
    atomic_path,
    link_or_copy,
    read_manifest,
    readable_manifest,
    remove,
    write_manifest,
)
from mtadapt.store.model_files import CONFIG, weight_files

_MANIFEST = "base.json"
_PLACES = (BASE, f"import_pretrained/*/{BASE}", f"store/import_pretrained/*/{BASE}")
_IN_USE: WeakSet["Base"] = WeakSet()


@dataclass(frozen=True, eq=False)
class Base:
    """Lies in the first ancestor's bundle, whose vocabulary is that of every descendant."""

    folder: Path
    digest: str
    """Of the weights, the vocabulary with its prompt, and the direction."""
    name: str
    langs: Sequence[str]
    parameters: int

    @staticmethod
    def of(adapter: Adapter, checkpoint: Path) -> "Base":
        """Find it by its content, since a key may change while a child stays valid."""
        for above in checkpoint.resolve().parents:
            for folder in (folder for place in _PLACES for folder in sorted(above.glob(place))):
                if (readable_manifest(folder / _MANIFEST) or {}).get("digest") == adapter.base:
                    base = Base(folder, **read_manifest(folder / _MANIFEST))
                    _IN_USE.add(base)
                    return base
        # A model that learns from corrections is opened from a temporary folder.
        for base in _IN_USE:
            if base.digest == adapter.base:
                return base
        raise UserError(
            f"{checkpoint} is only an adapter, and the weights of {adapter.name} are missing from "
            "its store. Ask for results/models/PARENT/bundle.json, which makes them again. To "
            "move a model elsewhere, use `mtadapt export`."
        )

    @cached_property
    def framing(self) -> Framing:
        return Framing(Vocabulary(self.folder.parent), self.langs)

    @cached_property
    def config(self) -> Any:
        return read_config(self.folder)

    def network(self) -> Any:
        """Its weights are mapped from their files as they are stored, and read only as needed."""
        return load_network(transformers.AutoModelForCausalLM, self.name, self.folder, "auto")


def import_weights(
    name: str, files: Path, tokeniser: Json, symbols: Sequence[str], destination: Path
) -> Dimensions:
    """`destination` gets an empty adapter, and the base is put beside it."""
    folder, network = destination.parent / BASE, _text_network(name, files)
    name = Path(name).name
    config, weights = network.config, weight_files(files)
    is_all_text = read_config(files).model_type == config.model_type
    remove(folder)
    with atomic_path(folder) as scratch:
        scratch.mkdir()
        if is_all_text and any(path.suffix == ".safetensors" for path in weights):
            for path in (files / CONFIG, *weights):
                link_or_copy(path, scratch / path.name)
        else:
            network.save_pretrained(scratch)
        content = [tokeniser, *map(sha256_of, sorted(scratch.iterdir()))]
        digest = hashlib.sha256(json.dumps(content).encode()).hexdigest()
        described = {"digest": digest, "name": name, "parameters": network.num_parameters()}
        write_manifest(scratch / _MANIFEST, {**described, "langs": tokeniser["langs"]})
    Adapter(digest, name, {}).write(destination)
    sizes = ("num_hidden_layers", "hidden_size", "intermediate_size", "num_attention_heads")
    return Dimensions(0, *(getattr(config, size, 0) for size in sizes))


def _text_network(name: str, files: Path) -> Any:
    config = read_config(files)
    if config.get_text_config() is config:
        return load_network(transformers.AutoModelForCausalLM, name, files, "auto")
    whole = load_network(transformers.AutoModelForImageTextToText, name, files, "auto")
    with torch.device("meta"):
        network = transformers.AutoModelForCausalLM.from_config(whole.config.get_text_config())
    setattr(network, network.base_model_prefix, whole.get_decoder())
    network.set_output_embeddings(whole.get_output_embeddings())
    return network
