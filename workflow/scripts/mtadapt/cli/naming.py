"""Finding the model that a command is asked for: a system, or a stored run."""

import logging
import re
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import chdir, suppress
from itertools import islice, product
from pathlib import Path
from typing import Any

from mtadapt.cli.describing import describe, describe_run
from mtadapt.cli.project import load_config, plan_of, results_of
from mtadapt.cli.teaching import teaching_of
from mtadapt.corrections.teaching import Teaching
from mtadapt.errors import UserError
from mtadapt.plan.plan import Plan
from mtadapt.stages.models import TrainSpec
from mtadapt.stages.sources import ImportCorpusSpec
from mtadapt.store.artefacts import Artefact, RawFile
from mtadapt.store.files import Json
from mtadapt.store.store import Store

log = logging.getLogger(__name__)

_MOST_STATES_TRIED = 30


def names_a_system(arguments: Namespace) -> bool:
    """Whether the config has a system of the name that the command was given."""
    config: Json = {}
    with chdir(arguments.directory):
        try:
            config = load_config(arguments)
            plan = plan_of(config)
        except UserError:
            return arguments.system in (config.get("systems") or ())
    return arguments.system in plan.systems.owners or plan.config.is_winner(arguments.system)


def find_named(arguments: Namespace) -> Teaching:
    """Find the system or the run that the command names, from within its project."""
    config: Json = {}
    fault = None
    try:
        config = load_config(arguments)
    except UserError as error:
        fault = error
    runs = Store(results_of(config) / "store").on_disk(TrainSpec.stage.name)
    run = next((run for run in runs if run.folder.name == arguments.system), None)
    if run:
        if arguments.like:
            raise UserError("A run is tagged as its dev set was. Name a system to use --like.")
        # A run needs no config, so one that is broken or gone must not stand in its way.
        plan = None
        with suppress(UserError):
            plan = plan_of(config)
        bare = {"data": "none", "pathvars": {"results": str(results_of(config))}}
        plan = plan or plan_of(bare)
        return teaching_of(plan, run.name, describe_run(plan, run))
    if fault:
        raise fault
    if re.search(r"-[0-9a-f]{12}$", arguments.system):
        raise UserError(f"There is no run {arguments.system}. `mtadapt runs` lists those stored.")
    if not (arguments.configfile or arguments.config or Path("config.yaml").exists()):
        raise UserError(
            f"There is no config.yaml in {Path.cwd()}. "
            "Give the project's folder with --directory, or name an exported folder."
        )
    return find_system(plan_of(config), arguments.system, arguments.like)


def find_system(plan: Plan, name: str, like: str | None = None) -> Teaching:
    """A system that was built on a log of corrections stays in use while that log grows."""
    try:
        return teaching_of(plan, name, describe(plan, name, like))
    except UserError:
        for digests in _earlier_logs(plan):
            with suppress(UserError):
                earlier = plan.with_earlier_files(digests)
                teaching = teaching_of(earlier, name, describe(earlier, name, like))
                logs = ", ".join(map(str, digests))
                log.warning(f"'{name}' was built on an earlier state of {logs}. A run renews it.")
                return teaching
        raise


def _earlier_logs(plan: Plan) -> Iterator[dict[Path, str]]:
    """The digests that the config's logs had when they were imported, the latest first."""

    def logs_of(imports: Iterable[Artefact[Any]]) -> Iterator[RawFile]:
        for spec in (job.spec for job in imports):
            if isinstance(spec, ImportCorpusSpec) and spec.format == "corrections":
                yield from (file for file in spec.text if isinstance(file, RawFile))

    digests: dict[Path, list[str]] = {file.path: [] for file in logs_of(plan.store)}
    if not digests:
        return
    for file in logs_of(plan.store.finished(ImportCorpusSpec)):
        for path, stored in digests.items():
            # The project may have moved since.
            if path.name == file.path.name:
                stored.append(file.sha256)
    known = {path: stored for path, stored in digests.items() if stored}
    for chosen in islice(product(*known.values()), _MOST_STATES_TRIED if known else 0):
        yield dict(zip(known, chosen, strict=True))
