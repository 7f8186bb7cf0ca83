"""Starting a project anywhere, and running Snakemake in it."""

import os
import re
import shutil
import sys
from argparse import Namespace

from mtadapt.cli.outputs import outside_the_store
from mtadapt.errors import UserError
from mtadapt.installation import PACKAGE, ROOT, SNAKEFILE

_SAYS_WHERE = re.compile(r"--(cores|jobs|profile|executor)(=.*)?|-[cje].*")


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
    passed = arguments.passed
    cores = [] if any(map(_SAYS_WHERE.fullmatch, passed)) else ["--cores=all"]
    command = [sys.executable, "-m", "snakemake", f"--snakefile={SNAKEFILE}", *cores, *passed]
    os.execv(sys.executable, command)
