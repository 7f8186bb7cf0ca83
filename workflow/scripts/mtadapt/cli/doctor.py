"""The command that checks a machine and a site."""

from argparse import Namespace
from collections.abc import Iterable, Iterator

from mtadapt.cli.project import load_plan
from mtadapt.doctor.findings import Finding
from mtadapt.doctor.machine import check_machine
from mtadapt.doctor.project import check_project
from mtadapt.doctor.site import Kind, check_site, try_jobs, why_slurm_is_silent
from mtadapt.errors import UserError
from mtadapt.plan.plan import Plan
from mtadapt.wiring.requests import load_site
from mtadapt.wiring.run import Run


def doctor(arguments: Namespace) -> None:
    _report(_findings(load_plan(arguments), arguments.submit))


def node(arguments: Namespace) -> None:
    _report(check_machine(arguments.gpus, bool(arguments.gpus)))


def _findings(plan: Plan, submit: bool) -> Iterator[Finding]:
    site = load_site(plan.layers.user.site)
    run = Run.of(plan, site, in_conda=False)
    yield from check_machine(0, bool(run.gpus))
    yield from check_project(plan)
    cause = why_slurm_is_silent()
    if cause:
        advice = "Local runs need none. For `--profile slurm`, go to a login node, or try later."
        yield Finding("FAIL" if submit else "note", "SLURM", f"{cause} {advice}")
        return
    # The largest job of its partition is the training.
    kinds = [Kind("cpu", 0, run.threads, 1 if run.gpus else run.nodes)]
    if run.gpus:
        kinds.append(Kind("gpu", run.gpus, run.threads, run.nodes))
    findings = list(check_site(site, kinds))
    yield from findings
    if not submit:
        yield Finding("note", "nodes", "Only `--submit` checks the compute nodes and their GPUs.")
    elif all(finding.verdict != "FAIL" for finding in findings):
        yield from try_jobs(site, kinds, run.command(in_conda=False, on_cluster=True))


def _report(findings: Iterable[Finding]) -> None:
    failures = 0
    for finding in findings:
        print(finding, flush=True)
        failures += finding.verdict == "FAIL"
    if failures:
        raise UserError(f"{failures} check(s) failed.")
