"""The protocols that the server speaks, each a thin file over the service."""

from starlette.routing import BaseRoute

from mtadapt.server import page
from mtadapt.server.gate import Gate
from mtadapt.server.protocols import libretranslate, modernmt, opus_cat
from mtadapt.server.service import Service


def routes(service: Service, gate: Gate) -> list[BaseRoute]:
    return [
        *page.routes(service, gate),
        *libretranslate.routes(service, gate),
        *opus_cat.routes(service, gate),
        *modernmt.routes(service, gate),
    ]
