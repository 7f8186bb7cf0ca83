"""What the rules ask of the plan."""

import shlex
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import mtadapt
from mtadapt.errors import UserError
from mtadapt.plan import targets
from mtadapt.plan.plan import Plan
from mtadapt.store.artefacts import Artefact, RawFile, StoredFile
from mtadapt.store.links import link_text, refresh_stamp


class Wiring:
    """The main Snakemake process's view. It writes each job's spec as the job enters the DAG."""

    def __init__(self, config: Mapping[str, Any], studies: Path, results: Path) -> None:
        with _exit_plainly():
            self._plan = Plan(config, studies, results)
        self._resolve = cache(self._resolve_once)
        self._stamp = cache(self._refresh_stamp)
        resources = self._plan.layers.resources
        self.threads, self.gpus = resources.threads, resources.gpus

    def tables(self) -> list[str]:
        return [str(self._plan.results / "tables" / f"{name}.tsv") for name in self._plan.layouts]

    def inputs(self, stage: str, folder_name: str, will_run: bool) -> dict[str, list[str]]:
        artefact = self._artefact(stage, folder_name)
        if will_run:
            self._plan.store.write_spec(artefact)
        return {role: list(map(_path, sources)) for role, sources in artefact.inputs.items()}

    def trainings_waiting(self, folder_name: str) -> int:
        """The length of the longest chain of trainings that waits for this one."""
        return self._chain_lengths[self._artefact("train", folder_name)]

    def stored(self, target: str) -> str:
        return str(self._resolve(target).file.artefact.manifest)

    def companions(self, target: str) -> list[str]:
        return [str(self._plan.results / other) for other in self._resolve(target).companions]

    def stamp(self, target: str) -> str:
        return self._stamp(target)

    def link_text(self, target: str) -> str:
        return link_text(self._plan.results / target, self._resolve(target).file.path)

    def _resolve_once(self, target: str) -> targets.Target:
        with _exit_plainly():
            return targets.resolve(self._plan, target)

    def _refresh_stamp(self, target: str) -> str:
        stamp = self._plan.store.root / "stamps" / f"{target}.stamp"
        refresh_stamp(stamp, self._plan.results / target, self._resolve(target).file.path)
        return str(stamp)

    def _artefact(self, stage: str, folder_name: str) -> Artefact:
        artefact = self._plan.store.find(stage, folder_name)
        if artefact is None:
            sys.exit(f"error: {stage}/{folder_name} is not made by the current config.")
        return artefact

    @cached_property
    def _chain_lengths(self) -> dict[Artefact, int]:
        lengths = dict.fromkeys(self._plan.store, 0)
        for artefact in reversed(lengths):
            for source in artefact.upstream():
                through = lengths[artefact] + (artefact.stage == "train")
                lengths[source] = max(lengths[source], through)
        return lengths


@contextmanager
def _exit_plainly() -> Iterator[None]:
    """Snakemake would wrap any other exception in a traceback."""
    try:
        yield
    except UserError as error:
        sys.exit(f"error: {error}")


def step_command(python: str = sys.executable) -> str:
    """Run the package that lies beside the Snakefile, whatever else is installed."""
    scripts = Path(mtadapt.__file__).parent.parent
    return f"PYTHONPATH={shlex.quote(str(scripts))} {shlex.quote(python)} -P -m mtadapt step"


def _path(source: Artefact | StoredFile | RawFile) -> str:
    if isinstance(source, RawFile):
        return str(source.path)
    return str((source if isinstance(source, Artefact) else source.artefact).manifest)
