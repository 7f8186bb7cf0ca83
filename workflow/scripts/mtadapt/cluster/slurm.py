"""The few things that we ask SLURM ourselves, beside Snakemake's executor."""

import logging
import os
import re
import time
from contextlib import suppress
from pathlib import Path
from subprocess import PIPE, CalledProcessError, TimeoutExpired, check_output
from typing import NamedTuple

from mtadapt.errors import UserError

log = logging.getLogger(__name__)

SECONDS_BETWEEN_POLLS = 10
LONGEST_MARGIN_SECONDS = 300
# Such as `gpu*|12|1-4` or `cpu|80|1-infinite`
_PARTITION = re.compile(r"^(\S+?)(\*?)\|(\d+)\|(?:\d+-)?(\d*)\S*$", re.MULTILINE)


def squeue_defaults() -> list[str]:
    """The variables of this environment that filter or reword what every `squeue` lists."""
    return [name for name in os.environ if name.startswith("SQUEUE_")]


class Answer(NamedTuple):
    succeeded: bool
    text: str


def ask(*command: str, script: str = "", timeout: int | None = None) -> Answer:
    """Run one of SLURM's commands, and return what it lists, or else why it failed."""
    env = {name: os.environ[name] for name in os.environ.keys() - squeue_defaults()}
    try:
        text = check_output(command, input=script, env=env, stderr=PIPE, text=True, timeout=timeout)
    except CalledProcessError as error:
        return Answer(False, " ".join(error.stderr.split()))
    except (OSError, TimeoutExpired) as error:
        return Answer(False, str(error))
    return Answer(True, text)


def _squeue(*options: str) -> str | None:
    """Without `--all`, even one's own jobs in a hidden partition are left out."""
    return _ask_or_warn("squeue", "--all", "--noheader", *options)


def _ask_or_warn(*command: str) -> str | None:
    answer = ask(*command)
    if not answer.succeeded:
        log.warning(f"{command[0]}: {answer.text}")
    return answer.text if answer.succeeded else None


def _jobs_by_key(workdir: Path) -> dict[str, str] | None:
    listing = _squeue("--me", "--Format=JobID:|,Comment:|,StdOut:")
    if listing is None:
        return None
    # Snakemake's comment ends with the job's wildcard, and its logs lie in the working directory.
    logs = re.escape(str(workdir / ".snakemake"))
    found = re.findall(rf"^(\d+)\|rule_\w+_wildcards_\S+-(\w+)\|{logs}", listing, re.MULTILINE)
    return {key: job_id for job_id, key in found}


def live_jobs(workdir: Path) -> dict[str, str]:
    """The ids of this directory's queued and running jobs, by the key of their artefact."""
    jobs = _jobs_by_key(workdir)
    if jobs is None:
        raise UserError("squeue fails, so jobs of an earlier run cannot be seen. Try again later.")
    for first_key, job_id in list(jobs.items()):
        with suppress(FileNotFoundError):
            jobs |= dict.fromkeys(shared_keys(workdir, first_key).read_text().split(), job_id)
    return jobs


def shared_keys(workdir: Path, first_key: str) -> Path:
    """Lists the keys of a job that several steps share. SLURM knows only the first."""
    return workdir / ".snakemake" / "mtadapt" / "shared" / f"{first_key}.keys"


def live_ids(name: str) -> set[str] | None:
    """Of the queued and running jobs with this name. None if SLURM does not answer."""
    listing = _squeue("--array", f"--name={name}", "--format=%i")
    return None if listing is None else set(listing.split())


def wait_for(job_id: str, workdir: Path) -> None:
    log.info(f"SLURM job {job_id}, from an earlier run, is making this; waiting for it")
    while (jobs := _jobs_by_key(workdir)) is None or job_id in jobs.values():
        time.sleep(SECONDS_BETWEEN_POLLS)


def most_nodes(partitions: str | None) -> int | None:
    """That one job can have in any of these, or in the default one. None if SLURM does not say."""
    listing = ask("sinfo", "--all", "--noheader", "--summarize", "--format=%P|%D|%s").text
    sizes = [
        min(int(nodes), int(limit or nodes))
        for name, default, nodes, limit in _PARTITION.findall(listing)
        if (name in partitions.split(",") if partitions else default)
    ]
    return max(sizes, default=None)


def job_nodes(count: int) -> list[str]:
    """The nodes of the SLURM job that this process runs in, starting with its own."""
    own, listed = os.environ.get("SLURMD_NODENAME"), os.environ.get("SLURM_JOB_NODELIST")
    if not own or not listed:
        raise UserError(f"A training on {count} nodes must run as a SLURM job.")
    answer = ask("scontrol", "show", "hostnames", listed)
    if not answer.succeeded:
        raise UserError(f"scontrol cannot list this job's nodes, {listed}: {answer.text}")
    nodes = sorted(answer.text.split(), key=lambda node: node != own)
    if len(nodes) != count:
        raise UserError(
            f"`resources.nodes` is {count}, but this job was given {listed}. "
            "Set the number there alone, and not in sbatch's or Snakemake's options."
        )
    return nodes


def one_task_each(nodes: int) -> list[str]:
    """The options of sbatch and srun for one process on each node."""
    return [f"--ntasks={nodes}", "--ntasks-per-node=1"]


def on_each_node(command: list[str], nodes: int) -> list[str]:
    """Run a command once on each node of this job, with all the job's CPUs and GPUs there."""
    return ["srun", *one_task_each(nodes), "--cpu-bind=none", "--kill-on-bad-exit=1", *command]


class TimeLimit:
    """The time limit of the SLURM job that this process runs in."""

    def __init__(self) -> None:
        self._job_id = os.environ["SLURM_JOB_ID"]
        left = seconds_of(_squeue(f"--jobs={self._job_id}", "--format=%L") or "")
        self._near_at = None
        if left is not None:
            self._near_at = time.monotonic() + left - min(left / 4, LONGEST_MARGIN_SECONDS)

    def is_near(self) -> bool:
        return self._near_at is not None and time.monotonic() >= self._near_at

    def requeue(self) -> None:
        """SLURM then sends SIGTERM and starts the job again, which costs Snakemake no retry."""
        self._near_at = None
        log.info("the time limit is near, so this job goes back into the queue")
        _ask_or_warn("scontrol", "requeue", self._job_id)


def seconds_of(duration: str) -> int | None:
    """Read `[[days-]hours:]minutes:seconds`. None for `UNLIMITED` and the like."""
    match = re.fullmatch(r"(?:(?:(\d+)-)?(\d+):)?(\d+):(\d+)", duration.strip())
    if not match:
        return None
    days, hours, minutes, seconds = (int(part or 0) for part in match.groups())
    return ((days * 24 + hours) * 60 + minutes) * 60 + seconds
