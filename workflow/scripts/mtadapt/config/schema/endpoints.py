"""A language model behind a server that speaks OpenAI's protocol."""

import re
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, PositiveFloat, PositiveInt

from mtadapt.config.schema.base import Strict
from mtadapt.config.schema.pretrained import checked_prompt
from mtadapt.encoding.prompts.templates import StatedPrompt

# No message below repeats the value, which may be a key that was put in the wrong place.


def _checked_url(url: str) -> str:
    try:
        parts = urlsplit(url)
        is_an_address = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_an_address = False
    if not is_an_address or re.search(r"[\s\\]", url):
        raise ValueError("expected an address such as http://127.0.0.1:8000/v1.")
    if re.search("[@?#]", url):
        raise ValueError(
            "the address is stored, so it can hold no password or query. "
            "Name the key's variable in `key_variable`."
        )
    return re.sub("(?:/chat)?/completions$", "", url.rstrip("/"))


def _checked_variable(name: str) -> str:
    if not re.fullmatch("[A-Z_][A-Z0-9_]*", name):
        raise ValueError("name a variable of the environment, such as OPENAI_API_KEY, not the key.")
    return name


def _checked_options(options: dict[str, Any]) -> dict[str, Any]:
    for name in ("model", "messages", "prompt", "stream", "n"):
        if name in options:
            raise ValueError(f"`{name}` is set by mtadapt. Remove it.")
    if None in options.values():
        raise ValueError("to leave a field out of the requests, list it under `leave_out`.")
    return options


class Endpoint(Strict):
    """A system that is `like` another may inherit its `url` and `model`, which each one needs."""

    url: Annotated[str, AfterValidator(_checked_url)] = ""
    model: str = ""
    prompt: Annotated[StatedPrompt, AfterValidator(checked_prompt)] = None
    options: Annotated[dict[str, Any], AfterValidator(_checked_options)] = {}
    """Further fields of each request."""
    leave_out: list[Literal["temperature", "max_tokens", "seed", "stop"]] = []
    """Fields that the server does not take."""
    key_variable: Annotated[str, AfterValidator(_checked_variable)] | None = None
    """It has no default, as one provider's key must never go to another's address."""
    requests_per_minute: PositiveFloat | None = None
    at_once: Annotated[int, Field(ge=1, le=256)] = 4
    timeout: PositiveFloat = 120
    """In seconds, for each answer."""
    tries: PositiveInt = 8
