"""Starting a project anywhere, and running Snakemake in it."""

import io
import logging
import os
import shutil
import sys
from argparse import Namespace
from contextlib import redirect_stderr
from importlib import import_module
from pathlib import Path

from mtadapt.cli.outputs import outside_the_store
from mtadapt.errors import UserError
from mtadapt.installation import PACKAGE, QUIET_VARIABLE, ROOT, SNAKEFILE

_SAY_WHERE = ("cores", "jobs", "profile", "executor")
_WANT_SNAKEMAKES_OUTPUT = (
    *("quiet", "logger", "printshellcmds", "show_failed_logs", "debug", "debug_dag", "touch"),
    *("unlock", "lint", "summary", "detailed_summary", "report", "reporter", "d3dag", "dag"),
    *("rulegraph", "filegraph", "list_rules", "list_target_rules", "list_conda_envs"),
    *("list_changes", "list_input_changes", "list_params_changes", "list_untracked"),
)


def init(arguments: Namespace) -> None:
    sources = {
        "config.yaml": PACKAGE / "cli" / "templates" / "config.yaml",
        **{f"slurm/{path.name}": path for path in sorted((ROOT / "profiles" / "slurm").iterdir())},
    }
    folder = arguments.folder
    outside_the_store(folder)
    # A project that has its config may still lack the profile.
    is_a_project = os.path.lexists(folder / "config.yaml") and not (folder / "slurm").exists()
    if is_a_project:
        del sources["config.yaml"]
    taken = [str(folder / name) for name in sources if os.path.lexists(folder / name)]
    if taken:
        raise UserError(f"Nothing was written, as there is already {', '.join(taken)}.")
    for name, source in sources.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, folder / name)
    if not is_a_project:
        print(
            f"In {folder / 'config.yaml'}, choose a `pretrained` model and name your corpora. "
            "Then, in that folder:\n"
            "  mtadapt run results/tables/compare.tsv results/report.html"
        )
    print(f"On a cluster, edit {folder / 'slurm' / 'site.yaml'} and add: --profile slurm")


def run(arguments: Namespace) -> None:
    """Run Snakemake on our Snakefile, with our console unless an option asks for its output."""
    sys.path.append(str(PACKAGE / "console" / "plugins"))
    logging.getLogger().handlers.clear()
    snakemake, start = import_module("snakemake.cli"), Path.cwd()
    passed = [word for word in arguments.passed if word != "--verbose"]
    words = [f"--snakefile={SNAKEFILE}", *passed]
    # It would say which profiles it has read, and bury a mistake under its usage.
    said = io.StringIO()
    with redirect_stderr(said):
        try:
            parser = snakemake.get_argument_parser()
            typed = vars(parser.parse_args(words))
            stated = {name for name, value in typed.items() if value != parser.get_default(name)}
            if stated.isdisjoint(_SAY_WHERE):
                words.insert(0, "--cores=all")
            parser, options = snakemake.parse_args(["--logger=mtadapt", *words])
        except SystemExit as stop:
            if not stop.code:
                raise
            if "profile directory given (slurm)" in said.getvalue():
                raise UserError("There is no slurm/ here. `mtadapt init` writes it.") from None
            raise UserError(said.getvalue().strip().rpartition("error: ")[2]) from None
    if passed != arguments.passed or stated.intersection(_WANT_SNAKEMAKES_OUTPUT):
        sys.exit(snakemake.main(words))
    os.environ[QUIET_VARIABLE] = "1"
    try:
        succeeded = snakemake.args_to_api(options, parser)
    except Exception as error:
        raise UserError(str(error)) from error
    if not succeeded:
        sys.exit(1)
    if not options.dryrun:
        _show_results(options.targets or [], start / (options.directory or ""))
    elif not import_module("mtadapt.console.events").Follower.found_jobs:
        print("No job is due: all that you asked for is computed already.")


def _show_results(targets: list[str], folder: Path) -> None:
    # This imports the plan, which `init` does not need.
    from mtadapt.cli.review import print_table  # noqa: PLC0415

    for target in targets:
        path = folder / target
        if path.parent.name == "tables" and path.suffix == ".tsv":
            print(f"\n{target}")
            print_table(path)
        else:
            print(f"{target} is ready.")
    if not targets:
        print("Every table is ready. To see one: mtadapt show results/tables/NAME.tsv")
