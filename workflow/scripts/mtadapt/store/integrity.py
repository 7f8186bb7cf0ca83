"""What a finished job recorded of its files, and holding the files against that."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

from mtadapt.store.artefacts import SPEC, Artefact
from mtadapt.store.digests import sha256_of
from mtadapt.store.files import Json, readable_manifest, write_manifest
from mtadapt.store.jobs import PROGRESS
from mtadapt.store.structure import malformed

_CHECKSUMS = "checksums"
CHECKPOINTS = "checkpoints"
ONLY_FOR_ITS_JOB = (SPEC, PROGRESS, CHECKPOINTS, "tensorboard")
"""No job reads these of another, so they have no checksums and may be deleted for their space."""


class Checksum(NamedTuple):
    size: int
    mtime_ns: int
    sha256: str


@dataclass(frozen=True)
class Receipt:
    result: Json
    """The manifest's content."""
    checksums: dict[str, Checksum] | None
    """By path within the folder. The first release recorded none."""

    @classmethod
    def read(cls, artefact: Artefact[Any]) -> Self | None:
        content = readable_manifest(artefact.receipt)
        if content is None:
            return None
        listed = content.pop(_CHECKSUMS, None)
        if listed is None:
            return cls(content, None)
        return cls(content, {name: Checksum(*fields) for name, fields in listed.items()})

    @classmethod
    def write(cls, artefact: Artefact[Any], result: Json) -> Self:
        checksums = {}
        for name in checked_files(artefact):
            path = artefact.folder / name
            stat = path.stat()
            checksums[name] = Checksum(stat.st_size, stat.st_mtime_ns, sha256_of(path))
        write_manifest(artefact.receipt, {**result, _CHECKSUMS: checksums})
        return cls(result, checksums)


def checked_files(artefact: Artefact[Any]) -> list[str]:
    """The paths, within its folder, of the files that other jobs may read."""
    skipped = (*ONLY_FOR_ITS_JOB, artefact.manifest.name)
    paths = (path for path in sorted(artefact.folder.rglob("[!.]*")) if path.is_file())
    names = (path.relative_to(artefact.folder) for path in paths)
    return [str(name) for name in names if name.parts[0] not in skipped]


def damaged_files(
    artefact: Artefact[Any], digest: Callable[[Path], str] | None = None
) -> list[Path]:
    """List a finished artefact's damaged files. With `digest`, only touched files are read."""
    receipt, manifest = Receipt.read(artefact), artefact.manifest
    if receipt is None:
        return [artefact.receipt] if manifest.exists() else []

    def differs(path: Path, recorded: Checksum) -> bool:
        if not path.is_file() or path.stat().st_size != recorded.size:
            return True
        if digest and path.stat().st_mtime_ns == recorded.mtime_ns:
            return False
        return (digest or sha256_of)(path) != recorded.sha256

    if receipt.checksums is None:
        finished = artefact.receipt.stat().st_mtime_ns
        found = list(malformed(manifest, receipt.result, finished, thorough=not digest))
    else:
        recorded = {artefact.folder / name: sums for name, sums in receipt.checksums.items()}
        found = [path for path in recorded if differs(path, recorded[path])]
    # As text, since NaN equals nothing.
    if manifest.exists() and str(readable_manifest(manifest)) != str(receipt.result):
        found.append(manifest)
    return found


def reopen(artefact: Artefact[Any]) -> None:
    """Take the manifest away, so that the artefact's job is due again."""
    has_lost_receipt = Receipt.read(artefact) is None
    if has_lost_receipt and artefact.stage.mend and readable_manifest(artefact.manifest):
        artefact.manifest.replace(artefact.receipt)
    artefact.manifest.unlink(missing_ok=True)
