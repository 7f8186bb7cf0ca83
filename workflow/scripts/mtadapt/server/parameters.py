"""Taking typed values out of a request's fields."""

from pathlib import PurePosixPath
from typing import Any, NamedTuple, TypeVar

from pydantic import TypeAdapter, ValidationError
from starlette.datastructures import UploadFile

from mtadapt.errors import UserError
from mtadapt.server.requests import Fields

T = TypeVar("T")


class Upload(NamedTuple):
    name: str
    """Without any folder."""
    content: bytes


def text_in(fields: Fields, name: str) -> str:
    value = fields.get(name)
    if not isinstance(value, str):
        raise _missing(name)
    return value


def texts_in(fields: Fields, name: str) -> list[str]:
    """One text, or a list of them."""
    value = fields.get(name)
    texts: list[Any] = value if isinstance(value, list) else [value]
    if not all(isinstance(text, str) for text in texts):
        raise _missing(name)
    return texts


def language_in(fields: Fields, name: str) -> str:
    code = text_in(fields, name)
    if not code:
        raise _missing(name)
    return code


def value_in(fields: Fields, name: str, shape: TypeAdapter[T]) -> T:
    try:
        return shape.validate_python(fields.get(name))
    except ValidationError:
        raise UserError(f"Invalid request: missing or malformed {name} parameter") from None


async def upload_in(fields: Fields, name: str) -> Upload:
    file = fields.get(name)
    if not isinstance(file, UploadFile):
        raise _missing(name)
    return Upload(PurePosixPath((file.filename or "").replace("\\", "/")).name, await file.read())


def _missing(name: str) -> UserError:
    return UserError(f"Invalid request: missing {name} parameter")
