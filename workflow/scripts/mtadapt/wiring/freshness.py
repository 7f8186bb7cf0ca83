"""Which links and stored artefacts a run must make again, although they exist."""

import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from mtadapt.plan.plan import Plan
from mtadapt.plan.targets import Target
from mtadapt.store import locks
from mtadapt.store.artefacts import Artefact
from mtadapt.store.integrity import reopen
from mtadapt.store.links import points_at


class Freshness:
    def __init__(
        self, plan: Plan, resolve: Callable[[str], Target], instead: Callable[[Path], None] | None
    ) -> None:
        """A dry run changes nothing, and calls `instead` with each damaged artefact's manifest."""
        self._plan, self._resolve, self._instead = plan, resolve, instead
        self.unsound_behind = cache(self._unsound_behind)
        self.is_stale = cache(self._is_stale)

    def _unsound_behind(self, artefact: Artefact[Any]) -> frozenset[str]:
        """The manifests that must be written again, of this artefact and of all it is made from."""
        behind = frozenset[str]().union(*map(self.unsound_behind, artefact.upstream()))
        return behind | {str(artefact.manifest)} if self._reopened(artefact) else behind

    def _reopened(self, artefact: Artefact[Any]) -> bool:
        damaged = self._plan.store.damage(artefact)
        for path in damaged:
            print(f"warning: {path} is damaged or missing, so it is made again", file=sys.stderr)
        if damaged and self._instead:
            self._instead(artefact.manifest)
        elif damaged and not locks.is_busy(artefact.folder):
            reopen(artefact)
        return bool(damaged) or (artefact.receipt.exists() and not artefact.manifest.exists())

    def _is_stale(self, name: str) -> bool:
        target = self._resolve(name)
        # All are looked at now, before Snakemake has noted which files exist.
        causes = [self.unsound_behind(target.file.artefact), *map(self.is_stale, target.companions)]
        link = self._plan.results / name
        return any(causes) or not points_at(link, target.file.path) or not link.exists()
