"""The commands and their options."""

import argparse
import logging
import sys
from importlib import import_module
from pathlib import Path

from mtadapt.errors import UserError

log = logging.getLogger("mtadapt")


def main() -> None:
    arguments = _parser().parse_args()
    logging.basicConfig(format="%(message)s")
    # A full disk must not bury its own message under logging's tracebacks.
    logging.raiseExceptions = False
    # Imported on demand, as every job starts here and needs no plan.
    module, function = arguments.command.split(".")
    try:
        getattr(import_module(f"mtadapt.cli.{module}"), function)(arguments)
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
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def add(name: str, command: str, summary: str, reads_config: bool) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=summary, description=summary)
        sub.set_defaults(command=command)
        if reads_config:
            group = sub.add_argument_group("as for snakemake")
            group.add_argument("--config", "-C", nargs="+", default=[], metavar="KEY=VALUE")
            group.add_argument("--configfile", nargs="+", type=Path, default=[], metavar="FILE")
            group.add_argument("--directory", "-d", type=Path, default=Path(), metavar="DIR")
        return sub

    show = add("show", "review.show", "print a table with its columns aligned", False)
    show.add_argument("table", type=Path)
    show.add_argument("--directory", "-d", type=Path, default=Path(), metavar="DIR")

    status = add("status", "review.status", "say which systems are done, running or due", True)
    status.add_argument("targets", nargs="*", help="default: every table")

    graph = add("graph", "review.graph", "draw the systems behind targets", True)
    graph.add_argument("targets", nargs="*", help="default: every table")
    graph.add_argument("--output", "-o", type=Path, required=True, help=".svg, .pdf, .png or .dot")

    add("runs", "review.runs", "list the stored training runs", True)

    prune = add("prune", "review.prune", "list or delete what the config no longer uses", True)
    prune.add_argument("runs", nargs="*", help="only these runs, as `mtadapt runs` names them")
    prune.add_argument("--delete", action="store_true", help="really delete")

    step = add("step", "jobs.step", "make one artefact (for the rules)", False)
    step.add_argument("manifest", type=Path)
    step.add_argument("--log", type=Path, required=True)
    step.add_argument("--threads", type=int, default=1)
    step.add_argument("--gpus", type=int, default=0)
    step.add_argument("--require-gpus", action="store_true")
    step.add_argument("--in-slurm", action="store_true")

    wait = add("wait", "jobs.wait", "wait for a SLURM job of an earlier run (for the rules)", False)
    wait.add_argument("job_id")
    wait.add_argument("--log", type=Path, required=True)
    return parser
