"""The old place of `formats.limits`."""

from mtadapt.errors import UserError
from mtadapt.formats.limits import *  # noqa: F403


def only_carriage_returns(name: object) -> UserError:
    return UserError(f"{name} ends its lines with CR alone. Save it with LF or CRLF.")
