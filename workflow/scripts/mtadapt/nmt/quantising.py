"""An int8 copy of a CTranslate2 model, made in memory from its float32 file.

CTranslate2 can do this itself, but a CPU without VNNI adds the products of neighbouring weights in
16 bits, and at its scale they overflow. That costs about half a BLEU point.
"""

import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np

WEIGHTS = "model.bin"
_LARGEST = 127
_TYPES = ["float32", "int8", "int16", "int32"]
_SCALE = b"_scale"


class _Variable(NamedTuple):
    name: bytes
    value: np.ndarray[Any, Any]


def quantised_files(folder: Path) -> dict[str, bytes]:
    """For the `files` of a CTranslate2 translator."""
    with (folder / WEIGHTS).open("rb") as file:
        head = file.read(4) + _packed(_name(file)) + file.read(4)
        variables = [new for _ in range(_number(file, "I")) for new in _quantised(_variable(file))]
        # Tied weights. CTranslate2 ties their scales too.
        aliases = file.read()
    body = b"".join([head, struct.pack("I", len(variables)), *map(_written, variables), aliases])
    return {WEIGHTS: body, **{path.name: path.read_bytes() for path in folder.glob("*.json")}}


def _quantised(variable: _Variable) -> Iterator[_Variable]:
    name, value = variable
    if not name.endswith(b"/weight"):
        yield variable
        return
    pairs = np.add.reduceat(value, range(0, value.shape[1], 2), axis=1)
    scale = _LARGEST / np.maximum(*(np.abs(x).max(axis=1, initial=1e-20) for x in (value, pairs)))
    yield _Variable(name, np.rint(value * scale[:, None]).astype(np.int8))
    yield _Variable(name + _SCALE, scale)


def _variable(file: BinaryIO) -> _Variable:
    name = _name(file)
    shape = [_number(file, "I") for _ in range(_number(file, "B"))]
    kind = _TYPES[_number(file, "B")]
    return _Variable(name, np.frombuffer(file.read(_number(file, "I")), kind).reshape(shape))


def _written(variable: _Variable) -> bytes:
    name, value = variable
    sizes = (value.ndim, *value.shape, _TYPES.index(value.dtype.name), value.nbytes)
    return _packed(name) + struct.pack(f"=B{value.ndim}IBI", *sizes) + value.tobytes()


def _number(file: BinaryIO, kind: str) -> int:
    return int(*struct.unpack(kind, file.read(struct.calcsize(kind))))


def _name(file: BinaryIO) -> bytes:
    return file.read(_number(file, "H"))[:-1]


def _packed(name: bytes) -> bytes:
    return struct.pack("H", len(name) + 1) + name + b"\0"
