"""Starting a project anywhere, and running Snakemake in it."""

import io
import logging
import os
import re
import shutil
import sys
from argparse import Namespace
from contextlib import redirect_stderr
from importlib import import_module
from pathlib import Path

from mtadapt.cli.outputs import outside_the_store
from mtadapt.errors import UserError
from mtadapt.installation import PACKAGE, QUIET_VARIABLE, ROOT, SNAKEFILE

_SAYS_WHERE = re.compile(r"--(cores|jobs|profile|executor)(=.*)?|-[cje].*")
_WANTS_SNAKEMAKES_OUTPUT = re.compile(
    r"--(quiet|logger|printshellcmds|lint|list|summary|detailed|debug|report|\w*(dag|graph)|unlock"
    r"|version|show-failed|touch).*|-[a-z]*[pqlvt]|-[SD]"
)


def init(arguments: Namespace) -> None:
    sources = {
        "config.yaml": PACKAGE / "cli" / "templates" / "config.yaml",
        **{f"slurm/{path.name}": path for path in sorted((ROOT / "profiles" / "slurm").iterdir())},
    }
    folder = arguments.folder
    outside_the_store(folder)
    if taken := [str(folder / name) for name in sources if os.path.lexists(folder / name)]:
        raise UserError(f"Nothing was written, as there is already {', '.join(taken)}.")
    for name, source in sources.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, folder / name)
    print(
        f"In {folder / 'config.yaml'}, choose a `pretrained` model and name your corpora. "
        "Then, in that folder:\n"
        "  mtadapt run results/tables/compare.tsv results/report.html\n"
        f"On a cluster, edit {folder / 'slurm' / 'site.yaml'} and add: --profile slurm"
    )


def run(arguments: Namespace) -> None:
    passed = [word for word in arguments.passed if word != "--verbose"]
    cores = [] if any(map(_SAYS_WHERE.fullmatch, passed)) else ["--cores=all"]
    words = [f"--snakefile={SNAKEFILE}", *cores, *passed]
    if passed != arguments.passed or any(map(_WANTS_SNAKEMAKES_OUTPUT.fullmatch, passed)):
        os.execv(sys.executable, [sys.executable, "-m", "snakemake", *words])
    sys.path.append(str(PACKAGE / "console" / "plugins"))
    os.environ[QUIET_VARIABLE] = "1"
    logging.getLogger().handlers.clear()
    snakemake, start = import_module("snakemake.cli"), Path.cwd()
    # It would say which profiles it has read.
    with redirect_stderr(said := io.StringIO()):
        try:
            parser, options = snakemake.parse_args(["--logger=mtadapt", *words])
        except SystemExit:
            raise UserError(said.getvalue().strip().rpartition("error: ")[2]) from None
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
        if (path := folder / target).parent.name == "tables" and path.suffix == ".tsv":
            print(f"\n{target}")
            print_table(path)
        else:
            print(f"{target} is ready.")
    if not targets:
        print("Every table is ready. To see one: mtadapt show results/tables/NAME.tsv")
