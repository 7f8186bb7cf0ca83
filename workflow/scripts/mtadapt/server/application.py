"""The web application: every protocol's routes, and what they share."""

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from mtadapt.server import protocols
from mtadapt.server.gate import Gate
from mtadapt.server.origins import LOCAL_ORIGIN
from mtadapt.server.service import Service


def application(service: Service, gate: Gate) -> Starlette:
    open_to_pages = Middleware(
        CORSMiddleware,
        # With a key, other sites' pages may call too.
        allow_origins=["*"] if gate.key else [],
        allow_origin_regex=LOCAL_ORIGIN,
        allow_methods=["*"],
        allow_headers=["*"],
    )
    return Starlette(
        routes=[Route("/health", _health), *protocols.routes(service, gate)],
        middleware=[open_to_pages],
        exception_handlers={HTTPException: _refusal},
    )


async def _health(_: Request) -> Response:
    return JSONResponse({"status": "ok"})


async def _refusal(_: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    return JSONResponse({"error": error.detail}, error.status_code, error.headers)
