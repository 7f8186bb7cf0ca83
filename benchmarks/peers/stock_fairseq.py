"""Run fairseq's commands, changed only so that they start on Python 3.11.

stock_fairseq.py train|generate|preprocess [--with-hybrid] ARGUMENTS

With no arguments, it runs each JSON list of them that it reads, and prints a form feed after each.
"""

import dataclasses
import gc
import json
import os
import sys
from importlib import import_module
from typing import Any
from unittest import mock

_stock = dataclasses.dataclass


def _hashable(cls: type | None = None, /, **options: Any) -> Any:
    if cls is None:
        return lambda target: _hashable(target, **options)
    return _stock(cls, **{"unsafe_hash": cls.__module__.startswith("fairseq"), **options})


def _run(name: str, *arguments: str) -> None:
    with mock.patch("dataclasses.dataclass", _hashable):
        tool = import_module(f"fairseq_cli.{name}")
    if "--with-hybrid" in arguments:
        import_module("mtadapt.families.fairseq.hybrid.transformer")
    sys.argv[1:] = [word for word in arguments if word != "--with-hybrid"]
    tool.cli_main()


if __name__ == "__main__":
    os.environ["TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD"] = "1"
    if sys.argv[1:]:
        _run(*sys.argv[1:])
    else:
        for line in sys.stdin:
            _run(*json.loads(line))
            # The other side takes its turn on the same GPU.
            gc.collect()
            import_module("torch").cuda.empty_cache()
            print("\n\f", flush=True)
