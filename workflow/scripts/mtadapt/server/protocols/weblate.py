"""What Weblate needs of both the protocols that it speaks."""

from starlette.requests import Request

from mtadapt.server.requests import Fields
from mtadapt.server.service import Service

ANSWER_TO_THE_PROBE = "Test"
"""That is the German word."""


def is_probe(service: Service, request: Request, fields: Fields) -> bool:
    """Weblate saves a service only if it gets "test" translated from English into German."""
    return (
        request.headers.get("user-agent", "").startswith("Weblate")
        and (fields.get("source"), fields.get("target")) == ("en", "de")
        and fields.get("q") in ("test", ["test"])
        and all(tuple(direction.langs) != ("en", "de") for direction in service.directions)
    )
