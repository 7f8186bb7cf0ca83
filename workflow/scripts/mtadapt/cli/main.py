"""The commands and their options."""

import argparse
import atexit
import gc
import logging
import os
import signal
import sys
from importlib import import_module
from pathlib import Path

from mtadapt.errors import UserError
from mtadapt.installation import EXTRAS, IS_IN_AN_EXPORT, KEY_VARIABLE, versions

log = logging.getLogger("mtadapt")

_ADVICE_ON_MODULES = (
    "In an exported folder, run `pip install -r requirements.txt`, then "
    "`python -m mtadapt translate .`; other commands need mtadapt itself installed."
    if IS_IN_AN_EXPORT
    else f"mtadapt's dependencies are not all installed for {sys.executable}."
)
_AIDS = {
    "glossary": "terms to use, as a table or TBX",
    "memory": "translations to reuse, as PO, TMX, XLIFF or a table",
}
_LAYOUTS = {
    "lines": "each line is translated by itself, as in a test set (the default)",
    "paragraphs": "wrapped sentences are joined, while lists and menus keep their lines",
    "wrapped": "all lines run on, up to a blank line or a list mark",
}


def main(words: list[str] | None = None) -> None:
    # Collecting among torch's modules, as they load and at the exit, slows every job.
    gc.set_threshold(10_000)
    atexit.register(gc.freeze)
    arguments = _parse(sys.argv[1:] if words is None else words)
    logging.basicConfig(format="%(message)s")
    # A full disk must not bury its own message under logging's tracebacks.
    logging.raiseExceptions = False
    # Imported on demand, as every job starts here and needs no plan.
    module, function = arguments.command.split(".")
    try:
        getattr(import_module(f"mtadapt.cli.{module}"), function)(arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(128 + signal.SIGPIPE)
    except ModuleNotFoundError as error:
        extra = None if IS_IN_AN_EXPORT else EXTRAS.get(error.name or "")
        advice = f"Run: pip install 'mtadapt[{extra}]'" if extra else _ADVICE_ON_MODULES
        log.error(f"error: {error}. {advice}")
        sys.exit(1)
    except (UserError, OSError) as error:
        log.error(f"error: {error}")
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception:
        log.exception("unexpected error")
        sys.exit(1)


def _parse(words: list[str]) -> argparse.Namespace:
    # argparse would take Snakemake's options for its own.
    if words[:1] == ["run"] and words[1:] not in (["-h"], ["--help"]):
        return argparse.Namespace(command="launching.run", passed=words[1:])
    parser = _parser()
    arguments, others = parser.parse_known_args(words)
    are_files = hasattr(arguments, "files") and not any(word[:1] == "-" for word in others)
    # Before Python 3.12, argparse misses the files that follow an option.
    if are_files and not arguments.files:
        arguments.files = list(map(Path, others))
    elif others:
        advice = ". Name the documents together, and put a pattern in quotes." if are_files else ""
        parser.error(f"unrecognized arguments: {' '.join(others)}{advice}")
    return arguments


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="mtadapt")
    version = versions(("mtadapt",)).get("mtadapt", "unknown")
    parser.add_argument("--version", action="version", version=version)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def add(name: str, command: str, summary: str, reads_config: bool) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=summary, description=summary)
        sub.set_defaults(command=command)
        if reads_config:
            group = sub.add_argument_group("as for snakemake")
            group.add_argument("--config", "-C", nargs="+", default=[], metavar="KEY=VALUE")
            group.add_argument(
                "--configfile", nargs="+", type=_absolute, default=[], metavar="FILE"
            )
            group.add_argument("--directory", "-d", type=_absolute, default=".", metavar="DIR")
        return sub

    init = add("init", "launching.init", "write a config and a SLURM profile to start from", False)
    init.add_argument("folder", nargs="?", type=Path, default=Path(), help="default: here")

    run = add("run", "launching.run", "make targets; other options go on to Snakemake", False)
    run.add_argument("--verbose", action="store_true", help="show Snakemake's own output")
    run.add_argument("-n", action="store_true", help="only list the jobs, and estimate their cost")
    run.add_argument("passed", nargs="*", metavar="TARGET", help="default: every table")

    translate = add("translate", "translating.translate", "translate documents", True)
    serve = add("serve", "serving.serve", "translate, and take corrections, over HTTP", True)
    a_system = "a system of the config, a run's id, or an exported folder"
    translate.add_argument("system", help=a_system)
    serve.add_argument("systems", nargs="+", metavar="SYSTEM", help=f"{a_system}; one a direction")
    for sub in (translate, serve):
        for option, meaning in _AIDS.items():
            sub.add_argument(
                f"--{option}",
                action="append",
                type=_absolute,
                metavar="FILE",
                help=f"{meaning}; may be a quoted pattern, and be repeated: the later wins",
            )
    serve.add_argument("--host", default="127.0.0.1", help="any other needs an API key")
    serve.add_argument("--port", type=int, default=5000, help="default: 5000; 0 takes a free one")
    serve.add_argument("--api-key", metavar="KEY", help=f"default: ${KEY_VARIABLE}")
    translate.add_argument(
        "files",
        nargs="*",
        type=Path,
        metavar="IN",
        help="files or folders; default: standard input",
    )
    translate.add_argument(
        "--output", "-o", metavar="OUT", help="a file, or a folder for several; default: stdout"
    )
    translate.add_argument(
        "--fuzzy", action="store_true", help="also translate the messages whose source has changed"
    )
    layouts = translate.add_mutually_exclusive_group()
    for layout, meaning in _LAYOUTS.items():
        layouts.add_argument(
            f"--{layout}", dest="layout", action="store_const", const=layout, help=meaning
        )
    translate.add_argument("--section", help="the section of all the text, such as RES")
    translate.add_argument(
        "--format", help="text, xliff, html, markdown, docx, po or srt; default: by the file's name"
    )
    translate.add_argument(
        "--placeholders",
        action=argparse.BooleanOptionalAction,
        default=True,
        help="whether %%s, {name}, tags and addresses in plain text are kept; default: they are",
    )
    translate.add_argument("--flags", metavar="FILE", help="write what to check as a TSV")
    translate.add_argument(
        "--review", metavar="FILE", help="write every segment as a TSV, the doubtful first"
    )
    translate.add_argument(
        "--fail-on",
        action="append",
        default=[],
        metavar="KIND,…",
        help="exit with 3 if a flag of these kinds is raised; the output is still written",
    )

    learn = add("learn", "learning.learn", "teach a system reviewed translations", True)
    learn.set_defaults(glossary=None, memory=None, like=None)
    learn.add_argument("system", help="a system of the config, or an exported folder")
    learn.add_argument(
        "files", nargs="*", type=Path, metavar="FILE", help="PO, XLIFF, TMX or a table"
    )
    learn.add_argument("--list", action="store_true", help="print what it was taught, as a TSV")
    learn.add_argument(
        "--take-back", nargs="+", metavar="ID|FILE", help="unlearn these, or all from these files"
    )

    export = add("export", "exporting.export", "write a folder that translates alone", True)
    export.add_argument("system", help="a system of the config, or a run's id")
    export.add_argument("folder", type=Path)
    forms = export.add_mutually_exclusive_group()
    forms.add_argument(
        "--transformers", action="store_true", help="as a plain transformers folder instead"
    )
    forms.add_argument(
        "--small", action="store_true", help="as small and fast as the dev set allows"
    )
    export.add_argument(
        "--allowance", type=_points, metavar="BLEU", help="what --small may lose; default: 0.5"
    )
    for sub in (translate, serve, learn, export):
        sub.add_argument("--threads", "--cores", type=_positive, help="default: all cores")
        sub.add_argument("--cpu", action="store_true", help="even if there is a GPU")
    for sub in (translate, serve, export):
        sub.add_argument("--like", metavar="CORPUS", help="tag as this one; default: the dev set")
    for sub in (translate, export):
        sub.add_argument("--frozen", action="store_true", help="without what `learn` taught it")

    show = add("show", "review.show", "print a table with its columns aligned", True)
    show.add_argument("table", type=Path)

    status = add("status", "review.status", "say which systems are done, running or due", True)
    status.add_argument("targets", nargs="*", help="default: every table")

    explain = add("explain", "review.explain", "list a system's settings and their origins", True)
    explain.add_argument("system")

    graph = add("graph", "review.graph", "draw the systems behind targets", True)
    graph.add_argument("targets", nargs="*", help="default: every table")
    graph.add_argument("--output", "-o", required=True, help=".svg, .pdf, .png or .dot")

    add("runs", "upkeep.runs", "list the stored training runs", True)

    add("verify", "upkeep.verify", "check every stored file against its checksum", True)

    doctor = add("doctor", "doctor.doctor", "check this machine and the site's profile", True)
    doctor.add_argument("--submit", action="store_true", help="send each partition a tiny job")

    prune = add("prune", "upkeep.prune", "list or delete what the config no longer uses", True)
    prune.add_argument("runs", nargs="*", help="only these runs; no other model is ever deleted")
    prune.add_argument("--delete", action="store_true", help="really delete")

    step = add("step", "jobs.step", "make one artefact (for the rules)", False)
    step.add_argument("manifest", type=Path)
    step.add_argument("--log", type=Path, required=True)
    step.add_argument("--threads", type=int, default=1)
    step.add_argument("--gpus", type=int, default=0)
    step.add_argument("--nodes", type=_positive, default=1)
    step.add_argument("--require-gpus", action="store_true")
    step.add_argument("--in-slurm", action="store_true")

    add("steps", "jobs.steps", "run the steps that standard input lists (for the rules)", False)

    node = add("node", "doctor.node", "check a compute node (for `doctor --submit`)", False)
    node.add_argument("--gpus", type=int, default=0)

    wait = add("wait", "jobs.wait", "wait for a SLURM job of an earlier run (for the rules)", False)
    wait.add_argument("job_id")
    wait.add_argument("--log", type=Path, required=True)
    return parser


def _absolute(word: str) -> Path:
    """From where the command was typed, as --directory moves it."""
    return Path(os.path.expanduser(word)).absolute()


def _positive(word: str) -> int:
    if not word.isdecimal() or not int(word):
        raise argparse.ArgumentTypeError(f"expected a number from 1 up, not '{word}'")
    return int(word)


def _points(word: str) -> float:
    if not word.replace(".", "", 1).isdecimal():
        raise argparse.ArgumentTypeError(f"expected BLEU points, such as 0.5, not '{word}'")
    return float(word)
