"""Keys that stand for a stored artefact of another key, which has the very same content."""

from contextlib import suppress
from pathlib import Path

from mtadapt.store.files import readable_manifest, write_manifest


class Aliases:
    def __init__(self, store: Path) -> None:
        self._path = store / "aliases.json"
        self._known: dict[str, str | None] = (readable_manifest(self._path) or {}).get("keys", {})

    def get(self, key: str) -> str | None:
        return self._known.get(key)

    def __contains__(self, key: str) -> bool:
        return key in self._known

    def record(self, key: str, stored_key: str | None) -> None:
        """None notes that no stored artefact has that content."""
        self._known[key] = stored_key
        with suppress(PermissionError):
            write_manifest(self._path, {"keys": self._known})
