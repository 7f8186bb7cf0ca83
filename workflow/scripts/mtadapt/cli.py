"""The command line."""

import argparse
import logging
import os
import sys
from pathlib import Path

from mtadapt.errors import UserError
from mtadapt.report.tables import aligned
from mtadapt.steps.runner import run_step
from mtadapt.store.jobs import Job

log = logging.getLogger("mtadapt")

_THREAD_VARIABLES = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS")


def main() -> None:
    arguments = _parser().parse_args()
    logging.basicConfig(format="%(message)s")
    try:
        arguments.command(arguments)
    except (UserError, OSError) as error:
        log.error(f"error: {error}")
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception:
        log.exception("unexpected error")
        sys.exit(1)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="mtadapt")
    commands = parser.add_subparsers(required=True)

    show = commands.add_parser("show", help="print a table with its columns aligned")
    show.add_argument("table", type=Path)
    show.set_defaults(command=_show)

    step = commands.add_parser("step", help="make one artefact; the rules call this")
    step.add_argument("manifest", type=Path)
    step.add_argument("--log", type=Path, required=True)
    step.add_argument("--threads", type=int, default=1)
    step.add_argument("--gpus", type=int, default=0)
    step.set_defaults(command=_step)
    return parser


def _show(arguments: argparse.Namespace) -> None:
    print(aligned(arguments.table.read_text(encoding="utf-8")))


def _step(arguments: argparse.Namespace) -> None:
    job = Job(arguments.manifest.parent, arguments.threads, arguments.gpus)
    os.environ.update(dict.fromkeys(_THREAD_VARIABLES, str(job.threads)))
    logging.basicConfig(
        format=f"[{job.stage} {job.name}] %(message)s",
        handlers=[logging.StreamHandler(), logging.FileHandler(arguments.log, encoding="utf-8")],
        force=True,
    )
    log.setLevel(logging.INFO)
    run_step(job)
