"""Finding the plan from the command line, as Snakemake would."""

import logging
import os
import shutil
from argparse import Namespace
from importlib import import_module
from pathlib import Path

from snakemake.common.configfile import load_configfile
from snakemake_interface_common.exceptions import WorkflowError

from mtadapt.cluster import slurm
from mtadapt.config.schema.base import overlay
from mtadapt.config.yaml_files import NO_CONFIG, read_yaml
from mtadapt.errors import UserError
from mtadapt.installation import ROOT
from mtadapt.plan import targets
from mtadapt.plan.plan import Plan
from mtadapt.store.artefacts import Artefact, with_upstream
from mtadapt.store.files import Json
from mtadapt.store.specs import Spec

log = logging.getLogger(__name__)


def load_plan(arguments: Namespace) -> Plan:
    """This moves into the working directory."""
    config = load_config(arguments)
    if not config and results_of(config).is_dir():
        log.warning(f"warning: {NO_CONFIG.format(Path.cwd())}")
    return plan_of(config)


def plan_of(config: Json) -> Plan:
    return Plan.load(config, ROOT / "studies", results_of(config))


def results_of(config: Json) -> Path:
    return Path(config.get("pathvars", {}).get("results", "results"))


def load_config(arguments: Namespace, needs_file: bool = False) -> Json:
    """This moves into the working directory."""
    files = list(arguments.configfile)
    os.chdir(arguments.directory)
    if Path("config.yaml").exists():
        files.insert(0, Path("config.yaml"))
    if not any(list(map(read_yaml, files))) and needs_file:
        raise UserError(
            f"There is no config.yaml with any setting in {Path.cwd()}, so all that is stored "
            "would count as unused. Name your config with --configfile, or its folder with -d."
        )
    try:
        return overlay(*map(load_configfile, files), _overrides(arguments.config))
    except (WorkflowError, ValueError) as error:
        raise UserError(str(error)) from error


def _overrides(entries: list[str]) -> Json:
    """Snakemake's own parser takes a second to import."""
    return dict(import_module("snakemake.cli").parse_config(entries)) if entries else {}


def target_names(plan: Plan, paths: list[str]) -> list[str]:
    """Relative to the results folder. No path means every table."""
    named = [os.path.relpath(path, plan.results) for path in paths]
    return named or [f"tables/{name}.tsv" for name in plan.usual_tables]


def artefacts_behind(plan: Plan, names: list[str]) -> list[Artefact[Spec]]:
    return with_upstream(targets.resolve(plan, name).file.artefact for name in names)


def queued_jobs(must_know: bool = False) -> dict[str, str]:
    """Asks SLURM only where this directory has used it. Its silence is an error if `must_know`."""
    if not (shutil.which("squeue") and Path(".snakemake", "slurm_logs").is_dir()):
        return {}
    try:
        return slurm.live_jobs(Path.cwd())
    except UserError:
        if must_know:
            raise
        return {}
