"""LibreTranslate's routes, and the page."""

import asyncio
import logging
import traceback
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import quote

from langcodes import Language
from starlette.applications import Starlette
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Route

from mtadapt.documents.deliveries import tally, translated_suffix
from mtadapt.documents.formats.names import BY_SUFFIX
from mtadapt.documents.outcomes import Translation
from mtadapt.errors import UserError
from mtadapt.languages import among, as_tag
from mtadapt.server import limits
from mtadapt.server.downloads import Downloads
from mtadapt.server.reloading import Reloading, UnreadableError
from mtadapt.server.requests import Fields, Gate

log = logging.getLogger(__name__)

_PAGE = {"/": "page.html", "/page.js": "page.js", "/page.css": "page.css"}
_SAFE = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
}
# LibreTranslate's own codes, which its clients send.
_LIBRETRANSLATE_CODES = {"zt": "zh-Hant", "pb": "pt-BR"}


def application(translator: Reloading, key: str | None) -> Starlette:
    """Make the web application, which asks for `key` if there is one."""
    api = _Api(translator, Gate(key))
    routes = [
        *(Route(path, _page) for path in _PAGE),
        Route("/translate", api.translate, methods=["POST"]),
        Route("/translate_file", api.translate_file, methods=["POST"]),
        Route("/download_file/{token}/{name}", api.download_file, name="download"),
        Route("/detect", api.detect, methods=["POST"]),
        Route("/languages", api.languages, methods=["GET", "POST"]),
        Route("/frontend/settings", api.settings),
        Route("/health", lambda _: JSONResponse({"status": "ok"})),
    ]
    # With a key, other sites' pages may call too.
    open_to_pages = Middleware(
        CORSMiddleware, allow_origins=["*"], allow_methods=["*"], allow_headers=["*"]
    )
    handlers = dict.fromkeys((HTTPException, ClientDisconnect), _refusal)
    return Starlette(
        routes=routes, middleware=[open_to_pages] if key else [], exception_handlers=handlers
    )


class _Api:
    def __init__(self, translator: Reloading, gate: Gate) -> None:
        self._translator = translator
        self._gate, self._langs, self._downloads = gate, translator.langs, Downloads()
        self._threads = ThreadPoolExecutor(limits.MOST_REQUESTS)
        # The model reads one language, so this is an assumption and no finding.
        self._detected = {"confidence": 0, "language": as_tag(self._langs[0])}

    async def translate(self, request: Request) -> Response:
        async with self._gate.admitting(request) as fields:
            self._check_languages(fields)
            texts, format_ = _texts(fields), fields.get("format") or "text"
            if format_ not in ("text", "html"):
                raise HTTPException(400, "Invalid request: format is text or html.")
            translations = await asyncio.gather(
                *(self._translated(text.encode(), "q", format_) for text in texts)
            )
        answer: dict[str, list[Any]] = {
            "translatedText": [translation.content.decode() for translation in translations]
        }
        if fields["source"] == "auto":
            answer["detectedLanguage"] = [self._detected] * len(texts)
        if fields.get("alternatives") not in (None, 0, "0", ""):
            answer["alternatives"] = [[]] * len(texts)
        if any(translation.flags for translation in translations):
            answer["flags"] = list(map(_flags, translations))
        is_list = isinstance(fields["q"], list)
        return JSONResponse(
            {name: values if is_list else values[0] for name, values in answer.items()}
        )

    async def translate_file(self, request: Request) -> Response:
        async with self._gate.admitting(request, has_file=True) as fields:
            self._check_languages(fields)
            file = fields.get("file")
            if not isinstance(file, UploadFile):
                raise HTTPException(400, "Invalid request: missing file parameter")
            name = PurePosixPath((file.filename or "").replace("\\", "/"))
            translation = await self._translated(await file.read(), name.name)
        source, target = self._langs
        new_name = f"{name.stem.removesuffix(f'.{source}')}.{target}{translated_suffix(name)}"
        token = self._downloads.add(new_name, translation.content)
        address = request.url_for("download", token=token, name=quote(new_name, safe=""))
        told = {"summary": tally([translation]), "flags": _flags(translation)}
        return JSONResponse({"translatedFileUrl": str(address), **told})

    async def download_file(self, request: Request) -> Response:
        file = self._downloads.get(request.path_params["token"])
        if not file:
            raise HTTPException(404, "The file is no longer kept. Translate it again.")
        headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(file.name)}"}
        return Response(file.content, 200, headers | _SAFE, "application/octet-stream")

    async def detect(self, request: Request) -> Response:
        async with self._gate.admitting(request) as fields:
            _texts(fields)
        return JSONResponse([self._detected])

    async def languages(self, _: Request) -> Response:
        source, target = map(_named, self._langs)
        return JSONResponse([{**source, "targets": [target["code"]]}, {**target, "targets": []}])

    async def settings(self, _: Request) -> Response:
        source, target = map(_named, self._langs)
        return JSONResponse(
            {
                "apiKeys": bool(self._gate.key),
                "keyRequired": bool(self._gate.key),
                "charLimit": limits.MOST_CHARACTERS,
                "frontendTimeout": 500,
                "suggestions": False,
                "filesTranslation": True,
                "supportedFilesFormat": list(BY_SUFFIX),
                "language": {"source": source, "target": target},
            }
        )

    def _check_languages(self, fields: Fields) -> None:
        for side, lang in zip(("source", "target"), self._langs, strict=True):
            code = fields.get(side)
            if not isinstance(code, str) or not code:
                raise HTTPException(400, f"Invalid request: missing {side} parameter")
            tag = _LIBRETRANSLATE_CODES.get(code.lower(), code[:20])
            if (side, code) != ("source", "auto") and not among(tag, [lang]):
                direction = " to ".join(map(as_tag, self._langs))
                raise HTTPException(
                    400, f"{code[:20]} is not supported as the {side}. This translates {direction}."
                )

    async def _translated(
        self, content: bytes, name: str, format_: str | None = None
    ) -> Translation:
        def work() -> Translation:
            return self._translator.current().translate_document(
                content, name, format_, "paragraphs", most_sentences=limits.MOST_SENTENCES
            )

        try:
            return await asyncio.get_running_loop().run_in_executor(self._threads, work)
        except UnreadableError as error:
            raise HTTPException(503, str(error)) from None
        except UserError as error:
            raise HTTPException(400, str(error)) from None
        except Exception as error:
            # Its message may quote the text.
            log.error(
                f"{type(error).__name__}\n{''.join(traceback.format_tb(error.__traceback__))}"
            )
            raise HTTPException(500, "The translation failed. See the server's log.") from None


def _texts(fields: Fields) -> list[str]:
    given = fields.get("q")
    texts: list[Any] = given if isinstance(given, list) else [given]
    if not all(isinstance(text, str) for text in texts):
        raise HTTPException(400, "Invalid request: missing q parameter")
    if len(texts) > limits.MOST_TEXTS or sum(map(len, texts)) > limits.MOST_CHARACTERS:
        raise HTTPException(
            400,
            f"Invalid request: the limit is {limits.MOST_CHARACTERS:,} characters, "
            f"in up to {limits.MOST_TEXTS} texts. Send a file instead.",
        )
    return texts


def _flags(translation: Translation) -> list[dict[str, str]]:
    return [{**flag._asdict(), "reason": flag.reason} for flag in translation.flags]


def _named(lang: str) -> dict[str, str]:
    return {"code": as_tag(lang), "name": Language.get(lang).display_name()}


async def _page(request: Request) -> Response:
    return FileResponse(Path(__file__).with_name(_PAGE[request.url.path]), headers=_SAFE)


async def _refusal(_: Request, error: Exception) -> Response:
    if not isinstance(error, HTTPException):
        return Response(status_code=400)
    return JSONResponse({"error": error.detail}, error.status_code, error.headers)
