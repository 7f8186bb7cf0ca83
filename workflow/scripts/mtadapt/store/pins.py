"""What a model's name or a file's address stood for at its first use, and so does from then on."""

from dataclasses import asdict, dataclass
from pathlib import Path
from urllib.parse import quote

from mtadapt.store.files import read_manifest, write_manifest

SHORTEST_COMMIT = 7


@dataclass(frozen=True)
class Pin:
    commit: str | None
    """None for a mirror's copy that does not tell it."""
    sha256: dict[str, str]
    """By file."""


class Pins:
    """They lie outside the artefacts, so that they outlast a pruned download."""

    def __init__(self, store: Path) -> None:
        self._folder, self._checksums = store / "pins", store / "checksums"

    def path(self, name: str, revision: str | None) -> Path:
        return self._folder / f"{quote('@'.join(filter(None, [name, revision])), safe='@')}.json"

    def find(self, name: str, revision: str | None) -> Pin | None:
        path = self.path(name, revision)
        return Pin(**read_manifest(path)) if path.exists() else None

    def record(self, name: str, revision: str | None, pin: Pin) -> None:
        write_manifest(self.path(name, revision), asdict(pin))

    def first_checksum(self, key: str, url: str, checksum: str) -> str:
        """Return the checksum of an address's first download, and record this one if it is."""
        path = self._checksums / f"{key}.json"
        if not path.exists():
            write_manifest(path, {"url": url, "sha256": checksum})
        return str(read_manifest(path)["sha256"])

    def only_repeats(self, name: str, revision: str) -> bool:
        """Whether NAME@COMMIT is new, and spells out what the bare name is pinned to."""
        bare = self.find(name, None)
        return bool(bare and is_commit(revision, bare.commit) and not self.find(name, revision))


def is_commit(revision: str, commit: str | None) -> bool:
    return len(revision) >= SHORTEST_COMMIT and (commit or "").startswith(revision)
