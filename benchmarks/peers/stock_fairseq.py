"""Run one of fairseq's commands, changed only so that it starts on Python 3.11.

stock_fairseq.py train|generate|preprocess [--with-hybrid] ARGUMENTS
"""

import dataclasses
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


if __name__ == "__main__":
    os.environ["TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD"] = "1"
    with mock.patch("dataclasses.dataclass", _hashable):
        tool = import_module(f"fairseq_cli.{sys.argv.pop(1)}")
    if "--with-hybrid" in sys.argv:
        sys.argv.remove("--with-hybrid")
        import_module("mtadapt.nmt.hybrid")
    tool.cli_main()
