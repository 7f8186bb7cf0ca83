"""Whether SLURM will take the jobs that a site's settings describe."""

import re
import shutil
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from textwrap import shorten
from typing import NamedTuple

from mtadapt.cluster.slurm import ask, live_ids, seconds_of
from mtadapt.config.schema.site import Site
from mtadapt.doctor.findings import Finding
from mtadapt.wiring.requests import Requests

SECONDS_FOR_AN_ANSWER = 20
SECONDS_FOR_A_JOB = 15 * 60
TRIAL_MEGABYTES = 3000
_NAME, _DONE = "mtadapt-doctor", "finished"
_FLAGS = {"slurm_partition": "partition", "slurm_account": "account", "gpu": "", "gpu_model": ""}
_ask = partial(ask, timeout=SECONDS_FOR_AN_ANSWER)


class Kind(NamedTuple):
    """A kind of job, which has a partition of its own."""

    name: str
    gpus: int
    threads: int
    nodes: int = 1


def why_slurm_is_silent() -> str | None:
    if not shutil.which("sbatch"):
        return "It is not installed here."
    answer = _ask("scontrol", "show", "config")
    return None if answer.succeeded else f"It does not answer ({shorten(answer.text, 120)})."


def check_site(site: Site, kinds: list[Kind]) -> Iterator[Finding]:
    """Ask SLURM whether it would take each kind of job, without submitting any."""
    config = _ask("scontrol", "show", "config")
    settings = dict(re.findall(r"^(\w+) *= (.*)$", config.text, re.MULTILINE))
    has_none = settings.get("AccountingStorageType", "") in ("accounting_storage/none", "(null)")
    age = f"SLURM forgets a job after {settings.get('MinJobAge')}, and its output then decides."
    accounting = "There is none, and none is needed." if has_none else "sacct has past jobs."
    yield Finding("ok", "accounting", f"{accounting} {age}")
    for kind in kinds:
        yield from _partition(site, kind)


def _partition(site: Site, kind: Kind) -> Iterator[Finding]:
    key, subject = f"{kind.name}_partition", f"{kind.name} jobs"
    listing = _ask("sinfo", "--all", "--noheader", "--exact", "--format=%P|%l|%G|%m").text
    rows = [line.split("|") for line in listing.splitlines() if line.count("|") == 3]
    stated: str | None = getattr(site, key)
    names = stated.split(",") if stated else [row[0][:-1] for row in rows if row[0][-1] == "*"]
    known = sorted({row[0].rstrip("*") for row in rows})
    if not names or set(names) - set(known):
        text = f"There is no partition '{stated}'." if stated else "There is no default partition."
        yield Finding("FAIL", subject, f"{text} Set `{key}` to one of: {', '.join(known)}.")
        return
    faults = list(_exceeded_limits(site, kind, [r for r in rows if r[0].rstrip("*") in names]))
    if kind.nodes > 1 and (fault := Requests(site).why_never_granted(kind.gpus, kind.nodes)):
        faults.append(fault)
    options = _options(site, kind, site.max_minutes)
    if not faults:
        # SLURM itself judges the account, the QOS, the constraint and the site's own options.
        trial = _ask("sbatch", "--test-only", *options, "--wrap=true")
        if not trial.succeeded:
            faults.append(f"SLURM refuses `sbatch {' '.join(options)}`: {trial.text}")
    yield from (Finding("FAIL", subject, fault) for fault in faults)
    if not faults:
        yield Finding("ok", subject, f"SLURM accepts `sbatch {' '.join(options)}`.")


def _exceeded_limits(site: Site, kind: Kind, rows: list[list[str]]) -> Iterator[str]:
    _, limits, resources, memories = zip(*rows, strict=True)
    minutes, most = max(map(_minutes, limits)), max(int(size.rstrip("+")) for size in memories)
    if site.max_minutes > minutes:
        yield f"The time limit is {minutes:.0f} minutes. Set `max_minutes` to at most that."
    if (site.max_memory_mb or 0) > most:
        yield f"No node has over {most:,} MB. Set `max_memory_mb` to at most that."
    cards = re.findall(r"\bgpu:(?:([^:(,]+):)?(\d+)", ",".join(resources))
    fitting = [int(count) for name, count in cards if site.gpu_type in (None, name)]
    if kind.gpus and not cards:
        yield "The partition has no GPU. Change `gpu_partition`, or set `resources: {gpus: 0}`."
    elif kind.gpus and not fitting:
        types = ", ".join(sorted({name or "null" for name, _ in cards}))
        yield f"There is no GPU of type '{site.gpu_type}'. Set `gpu_type` to one of: {types}."
    elif kind.gpus > max(fitting, default=0):
        yield f"No node has {kind.gpus} GPUs. Set `resources: {{gpus: {max(fitting)}}}`."


def _minutes(limit: str) -> float:
    seconds = seconds_of(limit)
    return float("inf") if seconds is None else seconds // 60


def _options(site: Site, kind: Kind, minutes: int) -> list[str]:
    requests = Requests(site)
    placement = requests.placement(kind.gpus, kind.nodes)
    placed = [(_FLAGS.get(name, name), value) for name, value in placement.items()]
    megabytes = min(TRIAL_MEGABYTES, site.max_memory_mb or TRIAL_MEGABYTES)
    return [
        *(f"--{flag}={value}" for flag, value in placed if flag),
        f"--time={minutes}",
        f"--cpus-per-task={kind.threads}",
        *requests.options(kind.gpus, site.gpu_type, megabytes, kind.threads, kind.nodes),
    ]


def try_jobs(site: Site, kinds: list[Kind], mtadapt: str) -> Iterator[Finding]:
    """Check a node with a tiny job of each kind. `mtadapt` is the shell text that starts it."""
    folder, jobs = Path(".snakemake", "doctor").resolve(), {}
    folder.mkdir(parents=True, exist_ok=True)
    try:
        for kind in kinds:
            script = f"#!/bin/bash\nset -e\n{mtadapt} node --gpus {kind.gpus}\necho {_DONE}\n"
            options = [
                *_options(site, kind, min(10, site.max_minutes)),
                f"--output={folder}/%j.log",
            ]
            sent = _ask("sbatch", "--parsable", f"--job-name={_NAME}", *options, script=script)
            if sent.succeeded:
                jobs[kind] = re.findall(r"^\d+", sent.text, re.MULTILINE)[-1]
            else:
                yield Finding("FAIL", f"{kind.name} node", f"sbatch refuses the job: {sent.text}")
        deadline = time.monotonic() + SECONDS_FOR_A_JOB
        while _unfinished(jobs) and time.monotonic() < deadline:
            time.sleep(2)
    finally:
        waiting = _unfinished(jobs)
        if waiting:
            _ask("scancel", *waiting)
    for kind, job in jobs.items():
        yield _outcome(kind, job, folder / f"{job}.log", job in waiting)


def _unfinished(jobs: dict[Kind, str]) -> set[str]:
    live = live_ids(_NAME)
    return set(jobs.values()) if live is None else live & set(jobs.values())


def _outcome(kind: Kind, job: str, log: Path, is_cancelled: bool) -> Finding:
    subject = f"{kind.name} node"
    if is_cancelled:
        waited = f"{SECONDS_FOR_A_JOB // 60} minutes"
        return Finding("FAIL", subject, f"Job {job} was cancelled after {waited}. Try again later.")
    if not log.exists():
        return Finding(
            "FAIL", subject, f"Job {job} wrote no {log}. Do the nodes share this folder?"
        )
    lines = log.read_text("utf-8", "replace").splitlines()
    said = "".join(f"\n        {line}" for line in lines[-20:] if line != _DONE)
    if _DONE in lines:
        return Finding("ok", subject, f"Job {job} ran.{said}")
    return Finding("FAIL", subject, f"Job {job} failed. Its output is in {log}.{said}")
