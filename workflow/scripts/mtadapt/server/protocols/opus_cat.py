"""OPUS-CAT's routes, which its plug-ins for Trados, memoQ and OmegaT call."""

from html import escape

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from mtadapt.errors import UserError
from mtadapt.languages import bare, language_among
from mtadapt.server.gate import Gate
from mtadapt.server.parameters import language_in, text_in
from mtadapt.server.protocols import trados_tags
from mtadapt.server.requests import Fields
from mtadapt.server.service import Direction, Service


def routes(service: Service, gate: Gate) -> list[Route]:
    """No plug-in has a field for a key, but `HOST:PORT/KEY/` fits in the one for the host."""
    api = _Api(service, gate)
    return [
        Route(f"{start}/{name}/{{action}}", api.answer, methods=["GET", "POST"])
        for start in ("", "/{key:path}/:{port}")
        for name in ("MtRestService", "MTRestService")
    ]


class _Api:
    def __init__(self, service: Service, gate: Gate) -> None:
        self._service, self._gate = service, gate

    async def answer(self, request: Request) -> Response:
        action = request.path_params["action"].lower()
        lists = ["segments"] if action == "preorderbatch" else []
        try:
            if action == "customize":
                raise HTTPException(501, "Fine-tuning is not supported. Use `mtadapt learn`.")
            async with self._gate.admitting(request, _key, lists=lists) as fields:
                return JSONResponse(await self._result(action, fields))
        except HTTPException as error:
            # memoQ's plug-in ignores the status, and takes any JSON object for a translation.
            return PlainTextResponse(f"Error: {error.detail}", error.status_code, error.headers)

    async def _result(self, action: str, fields: Fields) -> object:
        match action:
            case "translatejson" | "translatepost":
                return await self._translation(fields)
            case "listsupportedlanguagepairs":
                pairs = ("-".join(map(bare, each.langs)) for each in self._service.directions)
                return list(dict.fromkeys(pairs))
            case "getlanguagepairmodeltags":
                return [direction.name for direction in self._of_the_languages(fields)]
            case "checkmodelstatus":
                return self._status(fields)
            case "preorderbatch":
                # It only announces the segments that the plug-in will ask for.
                self._direction(fields)
                return None
        raise HTTPException(404, "This call of OPUS-CAT's is not supported.")

    async def _translation(self, fields: Fields) -> dict[str, object]:
        direction, source = self._direction(fields), text_in(fields, "input")
        if trados_tags.MARK.search(source):
            page = trados_tags.as_html(source)
            (translated,) = await direction.translate([page], "html")
            text = trados_tags.from_html(translated.content.decode(), page)
        else:
            (translated,) = await direction.translate([source])
            text = translated.content.decode()
        return {
            "translation": text,
            # memoQ sends no tags, and puts them back by an alignment, into XML. With the whole
            # segment as one word, they go to its end.
            "SegmentedSourceSentence": [source],
            "SegmentedTranslation": [escape(text, quote=False)],
            "SegmentedAlignmentSourceToTarget": {"0": [0]},
        }

    def _status(self, fields: Fields) -> str:
        try:
            direction = self._direction(fields)
        except UserError as error:
            return str(error)
        return f"'{direction.name}' translates {direction}."

    def _direction(self, fields: Fields) -> Direction:
        # memoQ's plug-in sends two quotation marks for no tag.
        tag = str(fields.get("modelTag") or "").strip('"')
        if not tag:
            return self._service.direction(*_languages(fields))
        for direction in self._of_the_languages(fields):
            if direction.name == tag:
                return direction
        raise UserError(f"No system of these languages has the tag '{tag[:50]}'.")

    def _of_the_languages(self, fields: Fields) -> list[Direction]:
        """Trados names no script or region, so its users choose among these by their tags."""
        codes = _languages(fields)
        return [
            direction
            for direction in self._service.directions
            if all(map(language_among, codes, zip(direction.langs)))
        ]


def _languages(fields: Fields) -> tuple[str, str]:
    return language_in(fields, "srcLangCode"), language_in(fields, "trgLangCode")


def _key(request: Request, fields: Fields) -> object:
    return request.path_params.get("key") or fields.get("tokenCode")
