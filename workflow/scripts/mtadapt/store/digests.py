"""Content digests of users' files, cached so that a large corpus is read once."""

import hashlib
import time
from pathlib import Path

from mtadapt.store.files import readable_manifest, write_manifest

# A file changed this recently could change again within the same tick of its clock.
_SETTLING_NS = 2_000_000_000


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class DigestCache:
    """Remembers a digest for as long as the file's size, mtime and ctime stay the same."""

    def __init__(self, cache: Path) -> None:
        self._cache = cache
        self._is_changed = False
        self._known = (readable_manifest(cache) or {}).get("files", {})

    def digest(self, path: Path) -> str:
        stat = path.stat()
        signature = [stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns]
        entry = self._known.get(str(path))
        if entry and entry["signature"] == signature:
            return str(entry["sha256"])
        digest = sha256_of(path)
        if time.time_ns() - stat.st_ctime_ns > _SETTLING_NS:
            self._known[str(path)] = {"signature": signature, "sha256": digest}
            self._is_changed = True
        return digest

    def save(self) -> None:
        if self._is_changed:
            write_manifest(self._cache, {"files": self._known})
            self._is_changed = False
