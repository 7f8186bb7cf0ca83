"""ModernMT's routes. They lie under /modernmt, as some have the paths of LibreTranslate's."""

import asyncio
import uuid
from collections import deque
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import NamedTuple

from pydantic import TypeAdapter
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from mtadapt.corpora.formats.saved_pairs import SavedPair
from mtadapt.corrections.system import Receipt
from mtadapt.errors import UserError
from mtadapt.languages import among, as_tag
from mtadapt.server.gate import Gate
from mtadapt.server.parameters import language_in, text_in, texts_in, upload_in, value_in
from mtadapt.server.protocols import weblate
from mtadapt.server.protocols.modernmt_memories import Memories, Memory, keep_only
from mtadapt.server.protocols.modernmt_uploads import Table, read_table, read_tmx, terms_of
from mtadapt.server.receipts import require_taken
from mtadapt.server.requests import Fields
from mtadapt.server.service import Direction, Service

_Call = Callable[[Request, Fields], Awaitable[object]]
_METHODS = ["GET", "POST", "PUT", "DELETE"]
# ModernMT has no bare code for these languages, so its clients look for none.
_CODES = ("pt-PT", "pt-BR", "sr-Cyrl", "sr-Latn", "zh-CN", "zh-TW", "pes")
_EXCEPTIONS = {
    400: "ParameterParsingException",
    403: "AuthenticationException",
    404: "NotFoundException",
    501: "UnsupportedOperationException",
}
_MOST_JOBS_KEPT, _LONGEST_NAME = 1000, 200


class _Term(NamedTuple):
    term: str
    language: str


_TERMS = TypeAdapter(list[_Term])


def routes(service: Service, gate: Gate) -> list[Route]:
    api = _Api(service)
    calls: dict[str, dict[str, _Call]] = {
        "/translate": {"GET": api.translate},
        "/translate/languages": {"GET": api.languages},
        "/languages": {"GET": api.directions},
        "/users/me": {"GET": api.user},
        "/memories": {"GET": api.memories, "POST": api.create_memory},
        "/memories/{id:int}": {"GET": api.memory, "DELETE": api.delete_memory},
        "/memories/{id:int}/content": {"POST": api.add_content, "PUT": api.replace_content},
        "/memories/{id:int}/glossary": {"POST": api.add_terms, "PUT": api.replace_terms},
        "/import-jobs/{id}": {"GET": api.import_job},
        "/{other:path}": {},
    }
    return [
        Route(f"/modernmt{path}", _endpoint(gate, by_method), methods=_METHODS)
        for path, by_method in calls.items()
    ]


def _endpoint(gate: Gate, calls: Mapping[str, _Call]) -> Callable[[Request], Awaitable[Response]]:
    async def answer(request: Request) -> Response:
        method = request.method
        if method == "POST":
            method = request.headers.get("x-http-method-override", method).upper()
        teaches = method != "GET"
        try:
            if method not in calls:
                raise HTTPException(501, "This call of ModernMT's is not supported.")
            async with gate.admitting(request, _key, teaches=teaches, has_file=teaches) as fields:
                return JSONResponse({"status": 200, "data": await calls[method](request, fields)})
        except HTTPException as error:
            status = error.status_code
            told = {"type": _EXCEPTIONS.get(status, "ServerException"), "message": error.detail}
            return JSONResponse({"status": status, "error": told}, status, error.headers)

    return answer


class _Api:
    def __init__(self, service: Service) -> None:
        self._service, self._memories = service, Memories(service)
        self._jobs = deque[dict[str, object]](maxlen=_MOST_JOBS_KEPT)

    async def translate(self, request: Request, fields: Fields) -> object:
        if weblate.is_probe(self._service, request, fields):
            return {"translation": weblate.ANSWER_TO_THE_PROBE}
        if fields.get("mask_profanities") in (True, "true"):
            raise HTTPException(501, "mask_profanities is not supported.")
        source = text_in(fields, "source") if fields.get("source") else None
        direction = self._service.direction(source, language_in(fields, "target"))
        texts, is_html = texts_in(fields, "q"), fields.get("format") == "text/html"
        translations = await direction.translate(texts, "html" if is_html else "text")
        more: dict[str, object] = {} if source else {"detectedLanguage": as_tag(direction.langs[0])}
        if fields.get("alt_translations"):
            more["altTranslations"] = []
        answers = [
            {"translation": each.content.decode(), "characters": len(text), "billedCharacters": 0}
            | more
            for text, each in zip(texts, translations, strict=True)
        ]
        return answers if isinstance(fields["q"], list) else answers[0]

    async def languages(self, *_: object) -> object:
        langs = (lang for direction in self._service.directions for lang in direction.langs)
        return list(dict.fromkeys(code for lang in langs for code in _codes(lang)))

    async def directions(self, *_: object) -> object:
        targets: dict[str, list[str]] = {}
        for source, target in (direction.langs for direction in self._service.directions):
            for code in _codes(source):
                targets.setdefault(code, []).extend(_codes(target))
        return targets

    async def user(self, *_: object) -> object:
        """Clients ask for this to check their key."""
        return {"id": 0, "name": "mtadapt", "status": "active", "billingPeriod": {}}

    async def memories(self, *_: object) -> object:
        return list(map(_described, (await self._memories.all()).values()))

    async def create_memory(self, _: Request, fields: Fields) -> object:
        name = _label(text_in(fields, "name"), "name")
        return _described(self._memories.create(name, str(fields.get("external_id", ""))))

    async def memory(self, request: Request, _: Fields) -> object:
        return _described(await self._memories.existing(request.path_params["id"]))

    async def delete_memory(self, request: Request, _: Fields) -> object:
        memory = await self._memories.existing(request.path_params["id"])
        await self._memories.delete(memory)
        return _described(memory)

    async def add_content(self, request: Request, fields: Fields) -> object:
        memory = await self._memories.to_fill(request.path_params["id"])
        if "tmx" not in fields:
            direction, pair = self._correction(fields)
            return self._job(memory, [await direction.correct([pair], _origin(memory, fields))])
        content, receipts = await _uploaded(fields, "tmx"), []
        found = await asyncio.to_thread(read_tmx, content, self._service.directions)
        for direction, pairs, refusals in found:
            receipts.append(await direction.correct(pairs, memory.origin(), refusals))
        return self._job(memory, receipts)

    async def replace_content(self, request: Request, fields: Fields) -> object:
        if fields.get("tuid") in (None, ""):
            raise UserError("Invalid request: missing tuid parameter")
        memory = await self._memories.to_fill(request.path_params["id"])
        (direction, pair), origin = self._correction(fields), _origin(memory, fields)
        job = self._job(memory, [await direction.correct([pair], origin)])
        await keep_only(direction, "correction", origin, pair[:2])
        return job

    async def add_terms(self, request: Request, fields: Fields) -> object:
        memory = await self._memories.to_fill(request.path_params["id"])
        if "csv" in fields:
            table, origin = read_table(await _uploaded(fields, "csv")), memory.origin()
        else:
            table, origin = _entry(memory, fields)
        terms = terms_of(table, text_in(fields, "type"), self._service.directions)
        return self._job(memory, [await each.add_terms(terms[each], origin) for each in terms])

    async def replace_terms(self, request: Request, fields: Fields) -> object:
        table, origin = _entry(await self._memories.to_fill(request.path_params["id"]), fields)
        job = await self.add_terms(request, fields)
        terms = terms_of(table, text_in(fields, "type"), self._service.directions)
        for direction, (term,) in terms.items():
            await keep_only(direction, "term", origin, term)
        return job

    async def import_job(self, request: Request, _: Fields) -> object:
        for job in self._jobs:
            if job["id"] == request.path_params["id"]:
                return job
        raise HTTPException(404, "There is no such job. Every import is finished when it returns.")

    def _correction(self, fields: Fields) -> tuple[Direction, SavedPair]:
        direction = self._service.direction(*(language_in(fields, s) for s in ("source", "target")))
        return direction, SavedPair(text_in(fields, "sentence"), text_in(fields, "translation"))

    def _job(self, memory: Memory, receipts: Sequence[Receipt]) -> object:
        size, summary = require_taken(*receipts), " ".join(each.summary() for each in receipts)
        job = {"id": str(uuid.uuid4()), "memory": memory.id, "size": size, "progress": 1.0}
        self._jobs.append(job | {"summary": summary})
        return self._jobs[-1]


def _key(request: Request, _: Fields) -> object:
    return request.headers.get("mmt-apikey")


def _codes(lang: str) -> list[str]:
    return [code for code in _CODES if among(code, [lang])] or [as_tag(lang)]


def _described(memory: Memory) -> dict[str, object]:
    return {"id": memory.id, "name": memory.name, "creationDate": memory.created}


def _entry(memory: Memory, fields: Fields) -> tuple[Table, str]:
    """One entry of a glossary, and its origin. Without a `tuid`, it is known by its first term."""
    terms = value_in(fields, "terms", _TERMS)
    table = [[term.language for term in terms], [term.term for term in terms]]
    return table, _origin(memory, {"tuid": fields.get("tuid") or "".join(table[1][:1])})


def _origin(memory: Memory, fields: Fields) -> str:
    return memory.origin(_label(str(fields.get("tuid", "")), "tuid"))


def _label(text: str, name: str) -> str:
    """The log repeats it with each entry."""
    if len(text) > _LONGEST_NAME:
        raise UserError(f"Invalid request: {name} has over {_LONGEST_NAME} characters.")
    return text


async def _uploaded(fields: Fields, name: str) -> bytes:
    if fields.get("compression"):
        raise HTTPException(501, "Compressed files are not supported.")
    return (await upload_in(fields, name)).content
