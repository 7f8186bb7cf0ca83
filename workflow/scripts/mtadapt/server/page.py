"""The routes of the page. They serve it alone, and change with it."""

from base64 import b64encode
from collections.abc import Awaitable, Callable
from pathlib import Path
from urllib.parse import unquote

from langcodes import Language
from pydantic import TypeAdapter
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Route

from mtadapt.corpora.formats.saved_pairs import SavedPair
from mtadapt.corrections.system import Receipt
from mtadapt.documents.deliveries import tally
from mtadapt.documents.formats.names import BY_SUFFIX
from mtadapt.documents.outcomes import Translation
from mtadapt.languages import as_tag, is_right_to_left
from mtadapt.server import limits
from mtadapt.server.downloads import translated_name
from mtadapt.server.gate import Gate
from mtadapt.server.parameters import language_in, text_in, texts_in, upload_in, value_in
from mtadapt.server.receipts import require_taken
from mtadapt.server.requests import Fields
from mtadapt.server.segments import Segment, parts_of
from mtadapt.server.service import Direction, Service

SAFE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
}
_FILES = {"/": "page.html", "/page.js": "page.js", "/page.css": "page.css"}
_ORIGIN = "page"
_PAIR = TypeAdapter(SavedPair)
_Call = Callable[[Direction, Fields], Awaitable[object]]


def routes(service: Service, gate: Gate) -> list[Route]:
    def route(path: str, call: _Call, teaches: bool = False, has_file: bool = False) -> Route:
        async def answer(request: Request) -> Response:
            async with gate.admitting(request, _key, teaches=teaches, has_file=has_file) as fields:
                langs = (language_in(fields, side) for side in ("source", "target"))
                return JSONResponse(await call(service.direction(*langs), fields))

        return Route(f"/page/{path}", answer, methods=["POST"])

    settings = {
        "directions": [list(map(_named, direction.langs)) for direction in service.directions],
        "needsKey": bool(gate.key),
        "mostCharacters": limits.MOST_CHARACTERS,
        "mostBytes": limits.MOST_FILE_BYTES,
        "suffixes": list(BY_SUFFIX),
    }
    return [
        *(Route(path, _file) for path in _FILES),
        Route("/page/settings", lambda _: JSONResponse(settings)),
        route("text", _translate_text),
        route("file", _translate_file, has_file=True),
        route("progress", _progress),
        route("correction", _correct, teaches=True),
        route("term", _add_term, teaches=True),
        route("undo", _undo, teaches=True),
    ]


async def _file(request: Request) -> Response:
    # A page that is kept from an earlier release would call routes that are gone.
    headers = SAFE_HEADERS | {"Cache-Control": "no-cache"}
    return FileResponse(Path(__file__).with_name(_FILES[request.url.path]), headers=headers)


async def _translate_text(direction: Direction, fields: Fields) -> object:
    (translation,) = await direction.translate([text_in(fields, "text")])
    return _shown(translation)


async def _translate_file(direction: Direction, fields: Fields) -> object:
    """The page keeps the file itself, so that its download outlives the server."""
    upload = await upload_in(fields, "file")
    translation = await direction.translate_file(*upload)
    name = translated_name(upload.name, direction.langs)
    return _shown(translation) | {"name": name, "content": b64encode(translation.content).decode()}


async def _progress(direction: Direction, _: Fields) -> object:
    progress = await direction.progress()
    return progress._asdict() | {"summary": progress.summary(direction.name)}


async def _correct(direction: Direction, fields: Fields) -> object:
    pair = value_in(fields, "pair", _PAIR)._replace(spellings=())
    return _taught(await direction.correct([pair], _ORIGIN))


async def _add_term(direction: Direction, fields: Fields) -> object:
    term = text_in(fields, "term"), text_in(fields, "translation")
    return _taught(await direction.add_terms([term], _ORIGIN))


async def _undo(direction: Direction, fields: Fields) -> object:
    return {"undone": await direction.take_back(texts_in(fields, "ids"))}


def _taught(receipt: Receipt) -> object:
    require_taken(receipt)
    return {"ids": [entry.id for entry in receipt.new]}


def _shown(translation: Translation) -> dict[str, object]:
    parts = [part if isinstance(part, str) else _segment(part) for part in parts_of(translation)]
    return {"parts": parts, "summary": tally([translation])}


def _segment(segment: Segment) -> dict[str, object]:
    match = segment.match and segment.match._asdict()
    return segment._asdict() | {"pair": segment.pair._asdict(), "match": match}


def _named(lang: str) -> dict[str, str]:
    name, way = Language.get(lang).display_name(), "rtl" if is_right_to_left(lang) else "ltr"
    return {"code": as_tag(lang), "name": name, "dir": way}


def _key(request: Request, _: Fields) -> object:
    """A header holds only ASCII, and unlike a field it comes before a long file."""
    return unquote(request.headers.get("x-api-key", ""))
