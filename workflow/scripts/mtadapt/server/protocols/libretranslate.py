"""LibreTranslate's routes."""

from typing import Any
from urllib.parse import quote

from langcodes import Language
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from mtadapt.corpora.formats.saved_pairs import SavedPair
from mtadapt.documents.deliveries import tally
from mtadapt.documents.formats.names import BY_SUFFIX
from mtadapt.documents.outcomes import Translation
from mtadapt.languages import among, as_tag
from mtadapt.server import limits
from mtadapt.server.downloads import Downloads, translated_name
from mtadapt.server.gate import Gate
from mtadapt.server.page import SAFE_HEADERS
from mtadapt.server.parameters import language_in, text_in, texts_in, upload_in
from mtadapt.server.protocols import weblate
from mtadapt.server.receipts import require_taken
from mtadapt.server.requests import Fields
from mtadapt.server.service import Direction, Service

# LibreTranslate's own codes, which its clients send.
_CODES = {"zt": "zh-Hant", "pb": "pt-BR"}


def routes(service: Service, gate: Gate) -> list[Route]:
    api = _Api(service, gate)
    return [
        # OmegaT posts to the very address that it is given.
        *(Route(path, api.translate, methods=["POST"]) for path in ("/translate", "/")),
        Route("/suggest", api.suggest, methods=["POST"]),
        Route("/translate_file", api.translate_file, methods=["POST"]),
        Route("/download_file/{token}/{name}", api.download_file, name="download"),
        Route("/detect", api.detect, methods=["POST"]),
        Route("/languages", api.languages, methods=["GET", "POST"]),
        Route("/frontend/settings", api.settings),
    ]


class _Api:
    def __init__(self, service: Service, gate: Gate) -> None:
        self._service, self._gate, self._downloads = service, gate, Downloads()

    async def translate(self, request: Request) -> Response:
        async with self._gate.admitting(request, _key) as fields:
            if weblate.is_probe(self._service, request, fields):
                return JSONResponse({"translatedText": [weblate.ANSWER_TO_THE_PROBE]})
            direction = self._direction(fields)
            texts, format_ = texts_in(fields, "q"), fields.get("format") or "text"
            if format_ not in ("text", "html"):
                raise HTTPException(400, "Invalid request: format is text or html.")
            translations = await direction.translate(texts, "html" if format_ == "html" else "text")
        answer: dict[str, list[Any]] = {
            "translatedText": [translation.content.decode() for translation in translations]
        }
        if fields["source"] == "auto":
            answer["detectedLanguage"] = [_detected(direction)] * len(texts)
        if fields.get("alternatives") not in (None, 0, "0", ""):
            answer["alternatives"] = [[]] * len(texts)
        if any(translation.flags for translation in translations):
            answer["flags"] = list(map(_flags, translations))
        is_list = isinstance(fields["q"], list)
        return JSONResponse(
            {name: values if is_list else values[0] for name, values in answer.items()}
        )

    async def suggest(self, request: Request) -> Response:
        async with self._gate.admitting(request, _key, teaches=True) as fields:
            direction = self._direction(fields)
            pair = SavedPair(text_in(fields, "q"), text_in(fields, "s"))
            require_taken(await direction.correct([pair], "libretranslate"))
        return JSONResponse({"success": True})

    async def translate_file(self, request: Request) -> Response:
        async with self._gate.admitting(request, _key, has_file=True) as fields:
            direction = self._direction(fields)
            upload = await upload_in(fields, "file")
            translation = await direction.translate_file(*upload)
        new_name = translated_name(upload.name, direction.langs)
        token = self._downloads.add(new_name, translation.content)
        address = request.url_for("download", token=token, name=quote(new_name, safe=""))
        told = {"summary": tally([translation]), "flags": _flags(translation)}
        return JSONResponse({"translatedFileUrl": str(address), **told})

    async def download_file(self, request: Request) -> Response:
        file = self._downloads.get(request.path_params["token"])
        if not file:
            raise HTTPException(404, "The file is no longer kept. Translate it again.")
        headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(file.name)}"}
        return Response(file.content, 200, headers | SAFE_HEADERS, "application/octet-stream")

    async def detect(self, request: Request) -> Response:
        async with self._gate.admitting(request, _key) as fields:
            texts_in(fields, "q")
        by_source = {direction.langs[0]: direction for direction in self._service.directions}
        return JSONResponse(list(map(_detected, by_source.values())))

    async def languages(self, _: Request) -> Response:
        pairs = [direction.langs for direction in self._service.directions]
        return JSONResponse(
            [
                {**_named(lang), "targets": [_code(to) for of, to in pairs if of == lang]}
                for lang in dict.fromkeys(lang for pair in pairs for lang in pair)
            ]
        )

    async def settings(self, _: Request) -> Response:
        source, target = map(_named, self._service.directions[0].langs)
        return JSONResponse(
            {
                "apiKeys": bool(self._gate.key),
                "keyRequired": bool(self._gate.key),
                "charLimit": limits.MOST_CHARACTERS,
                "frontendTimeout": 500,
                "suggestions": True,
                "filesTranslation": True,
                "supportedFilesFormat": list(BY_SUFFIX),
                "language": {"source": source, "target": target},
            }
        )

    def _direction(self, fields: Fields) -> Direction:
        source, target = (_tag(fields, side) for side in ("source", "target"))
        return self._service.direction(None if source == "auto" else source, target)


def _key(_: Request, fields: Fields) -> object:
    return fields.get("api_key")


def _tag(fields: Fields, side: str) -> str:
    code = language_in(fields, side)
    return _CODES.get(code.lower(), code)


def _code(lang: str) -> str:
    """LibreTranslate lists Chinese by its script, and Weblate looks for nothing else."""
    return among(lang, ["zh-Hans", "zh-Hant"]) or as_tag(lang)


def _detected(direction: Direction) -> dict[str, object]:
    """The model reads one language, so this is an assumption and no finding."""
    return {"confidence": 0, "language": _code(direction.langs[0])}


def _flags(translation: Translation) -> list[dict[str, str]]:
    return [{**flag._asdict(), "reason": flag.reason} for flag in translation.flags]


def _named(lang: str) -> dict[str, str]:
    return {"code": _code(lang), "name": Language.get(lang).display_name()}
