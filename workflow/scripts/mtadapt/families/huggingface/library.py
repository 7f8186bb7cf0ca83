"""transformers, made quiet, and its many kinds of failure on bad files."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

from mtadapt.errors import UserError

transformers: Any = import_module("transformers")
transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


@contextmanager
def reading(what: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        reason = str(error).strip().partition("\n")[0]
        raise UserError(
            f"{what} cannot be read. Are its files whole? The cause: {reason}"
        ) from error
