"""What a report may say of a config. People pass reports on, and a config can hold secrets."""

import re
from typing import Any

from mtadapt.store.files import Json

# They change no result. `site.setup` is a shell command, and so may set a token.
_OF_THE_MACHINE = ("site", "mirror", "pathvars")
# Their values only look like paths.
_PATTERNS = ("strip", "id_pattern")
# A token may be anywhere in an address, and a password may hold any character.
_AFTER_A_SCHEME = re.compile(r"(?<=://).*", re.DOTALL)
_OUTER_FOLDERS = re.compile(r"^(?:/|~|\.\./).*/(?=[^/])", re.DOTALL)


def shareable_config(config: Json) -> Json:
    """Leave out what only describes the machine, and make the rest shareable."""
    return {key: shareable(value) for key, value in config.items() if key not in _OF_THE_MACHINE}


def shareable(value: Any) -> Any:
    """Cut each address down to its scheme, and each path outside the project to its last part."""
    if isinstance(value, dict):
        return {key: item if key in _PATTERNS else shareable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(shareable, value))
    if isinstance(value, str):
        return _OUTER_FOLDERS.sub("…/", _AFTER_A_SCHEME.sub("…", value))
    return value
