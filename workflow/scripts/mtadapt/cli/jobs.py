"""The commands that rules call."""

import gc
import json
import logging
import multiprocessing
import os
import sys
from argparse import Namespace
from contextlib import nullcontext, suppress
from pathlib import Path

from mtadapt.cli.main import main
from mtadapt.cli.outputs import OutputFile
from mtadapt.cluster import slurm
from mtadapt.installation import QUIET_VARIABLE

_THREAD_VARIABLES = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS")


def step(arguments: Namespace) -> None:
    # The log comes first, so that it can tell of a package that fails to import.
    _log_to(arguments.log, arguments.manifest.parent.name)
    from mtadapt.cluster.cards import reserving_cards  # noqa: PLC0415
    from mtadapt.steps.runner import run_step  # noqa: PLC0415
    from mtadapt.store.jobs import Job  # noqa: PLC0415

    job = Job(
        arguments.manifest.parent,
        arguments.threads,
        arguments.gpus,
        arguments.require_gpus,
        arguments.in_slurm,
        arguments.nodes,
    )
    os.environ.update(dict.fromkeys(_THREAD_VARIABLES, str(job.threads)))
    _label_log(f"{job.stage.name} {job.name}")
    # SLURM has chosen a job's cards already.
    is_placed = job.in_slurm and job.gpus
    with nullcontext() if is_placed else reserving_cards(job.gpus, Path(".snakemake", "gpus")):
        run_step(job)


def steps(_: Namespace) -> None:
    """Run each line's `step`, a JSON list of its words, in a fork, and print its exit code."""
    from mtadapt.steps.runner import preload  # noqa: PLC0415

    # What a step prints must not be taken for its exit code.
    exit_codes = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    has_failed = False
    # Unbuffered, as a fork that closed a buffered file would move its position.
    for line in iter(os.fdopen(os.dup(sys.stdin.fileno()), "rb", 0).readline, b""):
        words = json.loads(line)
        os.environ.update(dict.fromkeys(_THREAD_VARIABLES, words[words.index("--threads") + 1]))
        # The step will meet the same error, and log it.
        with suppress(Exception):
            preload(Path(words[1]).parent)
        gc.freeze()
        fork = multiprocessing.get_context("fork").Process(target=main, args=[words])
        fork.start()
        fork.join()
        has_failed |= bool(fork.exitcode)
        print(fork.exitcode, file=exit_codes, flush=True)
    sys.exit(has_failed)


def wait(arguments: Namespace) -> None:
    _log_to(arguments.log, "wait")
    slurm.wait_for(arguments.job_id, Path.cwd())


def _mark_warnings(record: logging.LogRecord) -> bool:
    is_ours = record.name.startswith("mtadapt")
    record.mark = "warning: " if is_ours and record.levelno == logging.WARNING else ""
    return True


def _log_to(path: Path, label: str) -> None:
    file = OutputFile(str(path)).path
    file.parent.mkdir(parents=True, exist_ok=True)
    to_file = logging.FileHandler(file, encoding="utf-8")
    handlers: list[logging.Handler] = [to_file]
    if os.environ.get(QUIET_VARIABLE) and to_file.stream:
        # What libraries print goes to the log too.
        for stream in (sys.stdout, sys.stderr):
            os.dup2(to_file.stream.fileno(), stream.fileno())
    else:
        handlers.append(logging.StreamHandler())
    for handler in handlers:
        handler.addFilter(_mark_warnings)
    logging.basicConfig(handlers=handlers, force=True)
    logging.getLogger("mtadapt").setLevel(logging.INFO)
    _label_log(label)


def _label_log(label: str) -> None:
    for handler in logging.getLogger().handlers:
        handler.setFormatter(logging.Formatter(f"[{label}] %(mark)s%(message)s"))
