"""transformers, made quiet, kept from running a model's own code, and plain in its failures."""

import json
import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

from mtadapt.errors import UserError
from mtadapt.store.files import Json
from mtadapt.store.model_files import CONFIG

transformers: Any = import_module("transformers")
transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


def stated_config(folder: Path) -> Json:
    return dict(json.loads((folder / CONFIG).read_bytes()))


def read_config(folder: Path) -> Any:
    """Without the keys that name code: a class of the model's own, or a kernel on the Hub."""
    kept = {
        key: value
        for key, value in stated_config(folder).items()
        if not key.startswith("_") and not key.endswith(("auto_map", "implementation"))
    }
    return transformers.CONFIG_MAPPING[kept["model_type"]].from_dict(kept)


def read_tokeniser(folder: Path) -> Any:
    return transformers.AutoTokenizer.from_pretrained(
        folder, config=read_config(folder), trust_remote_code=False, local_files_only=True
    )


def load_network(kind: Any, name: str, files: Path, dtype: Any) -> Any:
    """`kind` is one of the library's Auto classes."""
    try:
        with reading(f"The weights of {name}"):
            network, outcome = kind.from_pretrained(
                files,
                config=read_config(files),
                dtype=dtype,
                weights_only=True,
                use_kernels=False,
                trust_remote_code=False,
                local_files_only=True,
                output_loading_info=True,
            )
    except UserError as error:
        if isinstance(error.__cause__, pickle.UnpicklingError):
            raise UserError(
                f"The weights of {name} hold more than tensors, so loading them could run any "
                "code. Name a copy of the model that has model.safetensors."
            ) from error
        raise
    if missing := sorted(outcome["missing_keys"]):
        raise UserError(
            f"{name} lacks {len(missing)} of its weights, such as {missing[0]}. "
            "Is it only an encoder, or an adapter?"
        )
    return network


@contextmanager
def reading(what: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        reason = str(error).strip().partition("\n")[0]
        raise UserError(
            f"{what} cannot be read. Are its files whole? The cause: {reason}"
        ) from error
