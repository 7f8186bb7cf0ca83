"""Telling that a job is a stored one under another key, because its inputs hold the same content.

A key hashes how each input was made. So a corpus that is cleaned anew gives new keys to all that
follows it, even if not a line of it has changed.
"""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fnmatch import fnmatch
from functools import cache
from itertools import zip_longest
from pathlib import Path
from typing import Any

from mtadapt.errors import UserError
from mtadapt.store.artefacts import Artefact, StoredFile, artefact_of
from mtadapt.store.digests import sha256_of
from mtadapt.store.files import stored_lines
from mtadapt.store.integrity import Receipt, checked_files
from mtadapt.store.jobs import USAGE
from mtadapt.store.specs import Input
from mtadapt.store.traces import changed_reads


class Equivalence:
    """Compares planned artefacts with stored ones, which it takes to stay as they are."""

    def __init__(self) -> None:
        self._checksums = cache(_checksums)
        self._is_same_input = cache(self._compare_inputs)

    def equivalents(self, planned: Artefact[Any]) -> Iterator[Artefact[Any]]:
        """Yield the other folders of the same job, finished or not, the latest first."""
        folders = [path for path in planned.folder.parent.glob("*-*/") if path != planned.folder]
        for folder in sorted(folders, key=lambda path: -path.stat().st_mtime_ns):
            stored = Artefact[Any](folder)
            is_same = False
            # A folder that is damaged, or whose inputs were pruned, cannot be compared.
            with suppress(UserError, FileNotFoundError):
                is_same = self._is_same_job(planned, stored)
            if is_same:
                yield stored

    def _is_same_job(self, planned: Artefact[Any], stored: Artefact[Any]) -> bool:
        if _is_outdated(stored) or not self._has_same_recipe(planned, stored):
            return False
        receipt = Receipt.read(stored)
        return not (receipt and planned.spec.distrusts(receipt.result, bool(receipt.checksums)))

    def _has_same_recipe(self, planned: Artefact[Any], stored: Artefact[Any]) -> bool:
        if planned.stage != stored.stage or not _has_same_settings(planned, stored):
            return False
        new, old = planned.spec.inputs(), stored.spec.inputs()
        return new.keys() == old.keys() and all(
            self._are_same_inputs(planned, role, new[role], old[role])
            or self._has_same_deciding_inputs(planned, stored, role)
            for role in new
        )

    def _has_same_deciding_inputs(self, new: Artefact[Any], old: Artefact[Any], role: str) -> bool:
        deciding = new.spec.deciding_inputs(role)
        return bool(deciding) and self._are_same_inputs(
            new, role, deciding, old.spec.deciding_inputs(role)
        )

    def _are_same_inputs(
        self, reader: Artefact[Any], role: str, new: Sequence[Input], old: Sequence[Input]
    ) -> bool:
        # A job that writes a corpus passes its input's documents and line numbers on.
        exactly = reader.spec.content.is_corpus
        if len(new) != len(old):
            return False
        if role not in reader.spec.unordered:
            return all(self._is_same_input(*pair, exactly) for pair in zip(new, old, strict=True))
        same = [[self._is_same_input(one, other, exactly) for other in old] for one in new]
        return all(map(any, same)) and all(map(any, zip(*same, strict=True)))

    def _compare_inputs(self, new: Input, old: Input, exactly: bool) -> bool:
        if new.key == old.key:
            return True
        planned, stored = artefact_of(new), artefact_of(old)
        if planned is None or stored is None or not stored.receipt.exists():
            return False
        if isinstance(new, StoredFile) and isinstance(old, StoredFile) and new.name != old.name:
            return False
        if not planned.receipt.exists():
            # What a user's function reads is in no spec.
            return not changed_reads(stored) and self._is_same_job(planned, stored)
        if isinstance(new, StoredFile):
            return self._checksums(planned)[new.name] == self._checksums(stored).get(new.name)
        return self._has_same_content(planned, stored, exactly)

    def _has_same_content(self, new: Artefact[Any], old: Artefact[Any], exactly: bool) -> bool:
        content = new.spec.content
        first, second = (
            {
                name: checksum
                for name, checksum in self._checksums(artefact).items()
                if fnmatch(name, content.files) and name != USAGE
            }
            for artefact in (new, old)
        )
        if first != second:
            return False
        if content.sidecar:
            if self._checksums(new)[content.sidecar] == self._checksums(old)[content.sidecar]:
                return True
            sidecars = new.folder / content.sidecar, old.folder / content.sidecar
            return not exactly and _have_same_sections(*sidecars)
        if new.spec.is_read_through:
            return self._has_same_recipe(new, old)
        return new.result() == old.result()


class EquivalenceAcrossReleases(Equivalence):
    """Also accepts a corpus that an earlier release made from the same files, until it is remade.

    That is enough to go on translating after an upgrade, but never to skip a job.
    """

    def __init__(self) -> None:
        super().__init__()
        self._pairs: dict[str, str] = {}

    def settle_on(self, planned: Artefact[Any], stored: Artefact[Any]) -> None:
        """From now on, match only what fits `stored`, as an index must fit its model."""
        self._pairs[planned.key] = stored.key
        self._is_same_input.cache_clear()
        if planned.spec.content.is_corpus or planned.key == stored.key:
            return
        earlier = stored.spec.inputs()
        for role, sources in planned.spec.inputs().items():
            for new, old in zip(sources, earlier.get(role, []), strict=False):
                source, match = artefact_of(new), artefact_of(old)
                if source and match and role not in planned.spec.unordered:
                    self.settle_on(source, match)

    def _is_same_job(self, planned: Artefact[Any], stored: Artefact[Any]) -> bool:
        if planned.key in self._pairs:
            return self._pairs[planned.key] == stored.key
        if not planned.spec.content.is_corpus:
            return self._has_same_recipe(planned, stored)
        if super()._is_same_job(planned, stored):
            return True
        if planned.name != stored.name:
            return False
        new, old = _line_of_descent(planned), _line_of_descent(stored)
        if _files(new[-1]) != _files(old[-1]) or not any(map(_is_outdated, old)):
            return False
        # Once this release has made the corpus, a difference comes from an edit of the config.
        namesakes = planned.folder.parent.glob(f"{planned.name}-*/{planned.receipt.name}")
        made = (_line_of_descent(Artefact(receipt.parent)) for receipt in namesakes)
        return all(any(map(_is_outdated, steps)) for steps in made)


def _is_outdated(stored: Artefact[Any]) -> bool:
    return bool(stored.stored_spec["version"] != stored.stage.version)


def _has_same_settings(planned: Artefact[Any], stored: Artefact[Any]) -> bool:
    settings = json.loads(json.dumps(planned.spec.settings()))
    # An earlier release kept some of today's settings, such as the precision, out of the key.
    promoted = {k: v for k, v in stored.stored_spec["context"].items() if k in settings}
    return bool(settings == promoted | stored.stored_spec["settings"])


def _checksums(artefact: Artefact[Any]) -> dict[str, str]:
    receipt = Receipt.read(artefact)
    if receipt and receipt.checksums is not None:
        return {name: checksum.sha256 for name, checksum in receipt.checksums.items()}
    return {name: sha256_of(artefact.folder / name) for name in checked_files(artefact)}


def _have_same_sections(first: Path, second: Path) -> bool:
    """Of a sidecar's columns, models read only the section and the heading mark."""
    rows = zip_longest(stored_lines(first), stored_lines(second), fillvalue="")
    return all(one.split("\t")[1::2] == other.split("\t")[1::2] for one, other in rows)


def _line_of_descent(corpus: Artefact[Any]) -> list[Artefact[Any]]:
    """The corpus, the one that it was made from, and so on, back to one that was read."""
    parent = next((source for source in corpus.upstream() if source.spec.content.is_corpus), None)
    return [corpus, *(_line_of_descent(parent) if parent else [])]


def _files(corpus: Artefact[Any]) -> list[str]:
    return [source.key for sources in corpus.spec.inputs().values() for source in sources]
