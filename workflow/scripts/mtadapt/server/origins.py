"""Keeping other sites' pages from using a server that has no key, through a user's browser.

Such a page can post a form, load an address as an image, or have its own name resolve to this
machine. The browser tells each of these by a header that no page can set.
"""

import re
from ipaddress import ip_address

from starlette.exceptions import HTTPException
from starlette.requests import Request

_THIS_MACHINE = r"https?://(localhost|127(\.\d{1,3}){3}|\[::1\])(:\d+)?"
LOCAL_ORIGIN = rf"{_THIS_MACHINE}|(chrome|moz|safari-web)-extension://[\w-]+"
"""A page of this machine, or an extension that its user has installed."""


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def require_local(request: Request, teaches: bool) -> None:
    """Any local page may have text translated, but only the server's own may teach it."""
    host = request.headers.get("host", "localhost").lower()
    origin = _origin_of(request)
    is_local = origin is None or re.fullmatch(LOCAL_ORIGIN, origin)
    if not is_local or not re.fullmatch(_THIS_MACHINE, f"http://{host}"):
        raise HTTPException(403, "Without an API key, the server answers only for localhost.")
    if teaches and origin is not None and origin.partition("://")[2] != host:
        raise HTTPException(403, "Without an API key, no page but the server's own can teach it.")


def _origin_of(request: Request) -> str | None:
    """Of the page that caused the request. It is `null` if that hides, and None for no page."""
    headers = request.headers
    if "origin" in headers:
        return headers["origin"]
    # A Referer proves nothing, as Weblate's server sends one too.
    return "null" if headers.get("sec-fetch-site") in ("cross-site", "same-site") else None
