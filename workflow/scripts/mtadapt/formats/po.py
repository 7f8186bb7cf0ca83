"""Reading a gettext catalogue."""

from collections.abc import Iterable
from typing import Any

import polib

from mtadapt.errors import UserError


def catalogue_of(lines: Iterable[str], name: object) -> Any:
    """Parse lines without their ends. polib would cut one at any of Unicode's line breaks."""
    try:
        # polib would take a text without a line end for a file's name.
        return polib.pofile("".join(f"{line}\n" for line in lines))
    except (OSError, ValueError) as error:
        raise UserError(f"{name} is no valid PO file ({error}). Check it with msgfmt.") from error
