"""Finding the model that `translate` or `export` is asked for: a system, or a stored run."""

import re
from argparse import Namespace
from contextlib import chdir, suppress
from pathlib import Path

from mtadapt.cli.describing import describe, describe_run
from mtadapt.cli.project import load_config, plan_of, results_of
from mtadapt.cli.teaching import teaching_of
from mtadapt.corrections.teaching import Teaching
from mtadapt.errors import UserError
from mtadapt.stages.models import TrainSpec
from mtadapt.store.files import Json
from mtadapt.store.store import Store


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
    plan = plan_of(config)
    return teaching_of(plan, arguments.system, describe(plan, arguments.system, arguments.like))
