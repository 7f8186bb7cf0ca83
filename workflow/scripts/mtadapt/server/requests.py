"""Reading a request's fields, from its address and from its form or JSON."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import Request

Fields = Mapping[str, Any]
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_MOST_FIELDS = 1000


def fields_in_address(request: Request, lists: Sequence[str]) -> Fields:
    return _each_once(request.query_params.multi_items(), lists)


async def fields_of(request: Request, lists: Sequence[str]) -> Fields:
    """Those named in `lists` may be repeated. A body that is a JSON array fills the first."""
    in_address = request.query_params.multi_items()
    if "json" not in request.headers.get("content-type", ""):
        form = await request.form(max_files=1, max_fields=_MOST_FIELDS)
        return _each_once([*in_address, *form.multi_items()], lists)
    try:
        body = json.loads(await request.body() or "{}", object_pairs_hook=_each_once)
        if isinstance(body, list) and lists:
            body = {lists[0]: body}
        if isinstance(body, dict):
            return _each_once([*in_address, *body.items()], lists)
    except (ValueError, RecursionError):
        pass
    raise HTTPException(400, "Invalid request: the body is no JSON object.")


def _each_once(pairs: Iterable[tuple[str, Any]], lists: Sequence[str] = ()) -> dict[str, Any]:
    """Of a repeated field, one value would be dropped without a word."""
    fields: dict[str, Any] = {}
    for name, value in pairs:
        _require_unicode([name, value])
        if name in lists:
            fields.setdefault(name, []).extend(value if isinstance(value, list) else [value])
        elif name in fields and (name == "q" or fields[name] != value):
            advice = " For several texts, send JSON with a list in q." if name == "q" else ""
            raise HTTPException(400, f"Invalid request: {name[:20]} is given twice.{advice}")
        else:
            fields[name] = value
    return fields


def _require_unicode(value: object) -> None:
    """JSON can spell half of a surrogate pair, which is no character."""
    if isinstance(value, list):
        for item in value:
            _require_unicode(item)
    elif isinstance(value, str) and _SURROGATE.search(value):
        raise HTTPException(400, "Invalid request: it holds a lone surrogate. Send valid Unicode.")
