"""Telling our jobs and files from those of an enclosing workflow, which uses ours as a module."""

from pathlib import Path
from typing import Any

from mtadapt.installation import ROOT
from mtadapt.plan.plan import Plan


def in_module(workflow: Any) -> bool:
    """Say whether the Snakefile that is being read is a module of another."""
    return not workflow.modifier.is_main_snakefile()


def is_ours(job: Any) -> bool:
    """Say whether one of our rules made the job. Other rules' wildcards may have our names."""
    if job.is_group() or list(job.wildcards_dict) not in (["artefact"], ["target"]):
        return False
    return Path(job.rule.run_func.__code__.co_filename).resolve().parent == ROOT / "rules"


def files_made_by_rules(workflow: Any, plan: Plan) -> list[str]:
    """List the files that the plan reads and a rule makes, once Snakemake has read every rule."""
    read = {file.path for artefact in plan.store for file in artefact.raw_files()}
    paths = map(str, sorted(read | set(plan.sources.missing)))
    made = [path for path in paths if any(rule.is_producer(path) for rule in workflow.rules)]
    for path, complaint in plan.sources.missing.items():
        if str(path) not in made:
            raise complaint
    return made
