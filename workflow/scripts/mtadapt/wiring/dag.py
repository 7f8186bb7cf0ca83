"""The little that we tell Snakemake's DAG directly, as no rule can say it."""

from functools import partial
from pathlib import Path
from typing import Any

from mtadapt.installation import ROOT

_RULES = ROOT / "rules"


def force(workflow: Any, output: Path) -> None:
    """As `--forcerun` would. Snakemake's own tests of times and checksums can miss a change."""
    dag = workflow.dag
    dag.forcefiles.add(str(output))
    if "update_needrun" not in vars(dag):
        dag.update_needrun = partial(_heeding_every_forced_job, dag, dag.update_needrun)


async def _heeding_every_forced_job(dag: Any, update: Any, *arguments: Any, **options: Any) -> None:
    """Snakemake passes over the jobs after one that must run, if their inputs are ancient."""
    search = dag.bfs
    dag.bfs = lambda *start: (
        job for job in search(*start) if dag.forcefiles.isdisjoint(job.output)
    )
    try:
        await update(*arguments, **options)
    finally:
        del dag.bfs


def ignore_clock_skew(workflow: Any) -> None:
    """Snakemake fails a job whose input is dated later than its output. Our jobs heed no time."""
    dag = workflow.dag
    if "check_output_mtime" not in vars(dag):
        stock = dag.check_output_mtime

        async def check(job: Any, outputs: Any) -> None:
            if not is_ours(job):
                await stock(job, outputs)

        dag.check_output_mtime = check


def trust_keys(workflow: Any) -> None:
    """Exempt our jobs from Snakemake's checks for half-written and outdated outputs.

    A manifest is written last and at once, and its key covers all that made it. Snakemake's
    options for this would also exempt the rules of a workflow that uses ours as a module.
    """
    persistence = workflow.persistence
    if "incomplete" in vars(persistence):
        return
    stock_incomplete = persistence.incomplete

    async def incomplete(job: Any) -> Any:
        return [] if is_ours(job) else await stock_incomplete(job)

    def changes(stock: Any, job: Any, *arguments: Any, **options: Any) -> Any:
        return () if is_ours(job) else stock(job, *arguments, **options)

    persistence.incomplete = incomplete
    for name in ("params_changed", "input_changed", "code_changed", "software_stack_changed"):
        setattr(persistence, name, partial(changes, getattr(persistence, name)))


def is_ours(job: Any) -> bool:
    """And not of a workflow that uses ours as a module, whose wildcards may have our names."""
    if job.is_group() or list(job.wildcards_dict) not in (["artefact"], ["target"]):
        return False
    return Path(job.rule.run_func.__code__.co_filename).resolve().parent == _RULES
