"""The little that we tell Snakemake's DAG directly, as no rule can say it."""

from functools import partial
from pathlib import Path
from typing import Any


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


def is_ours(job: Any) -> bool:
    """And not of a workflow that uses ours as a module."""
    return not job.is_group() and list(job.wildcards_dict) in (["artefact"], ["target"])
