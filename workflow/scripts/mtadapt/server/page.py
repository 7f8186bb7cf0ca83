"""The routes of the page."""

from pathlib import Path

from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

_FILES = {"/": "page.html", "/page.js": "page.js", "/page.css": "page.css"}
SAFE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
}


def routes() -> list[Route]:
    return [Route(path, _file) for path in _FILES]


async def _file(request: Request) -> Response:
    return FileResponse(Path(__file__).with_name(_FILES[request.url.path]), headers=SAFE_HEADERS)
