"""The commands that look at a plan and its tables."""

import os
import shutil
import sys
import textwrap
from argparse import Namespace
from pathlib import Path

from mtadapt.cli.config_files import files_of_config
from mtadapt.cli.outputs import OutputFile, refuse_replacing, write_all
from mtadapt.cli.project import (
    artefacts_behind,
    load_config,
    load_plan,
    plan_of,
    queued_jobs,
    target_names,
)
from mtadapt.errors import DamagedFileError, UserError
from mtadapt.plan import targets
from mtadapt.plan.results.graph import systems_dot
from mtadapt.report.drawing import render
from mtadapt.report.presentation import Presented
from mtadapt.report.review.explanation import explanation
from mtadapt.report.review.status import status_rows, what_remains
from mtadapt.report.typesetting import aligned, in_blocks
from mtadapt.store.artefacts import Artefact
from mtadapt.store.files import Json
from mtadapt.store.integrity import damaged_files
from mtadapt.store.specs import SPECS, Spec


def show(arguments: Namespace) -> None:
    table = arguments.directory / arguments.table
    if not table.is_file():
        raise UserError(
            f"There is no file {arguments.table} in {arguments.directory}. Give a table's path, "
            "as in results/tables/NAME.tsv, after `mtadapt run` has made it."
        )
    stored = Artefact[Spec](table.resolve().parent)
    if stored.receipt.exists() and stored.folder.parent.name in SPECS:
        damaged = damaged_files(stored)
        if damaged:
            raise DamagedFileError(damaged[0])
        doubt = _why_not_current(table, arguments)
        if doubt:
            print(f"{doubt}\n")
    print_table(table)


def _why_not_current(table: Path, arguments: Namespace) -> str | None:
    """None if this stored table is the one that the config makes now."""
    stored = table.resolve()
    try:
        plan = plan_of(load_config(arguments))
        if not stored.is_relative_to(plan.store.root.resolve()):
            raise UserError("it is another project's. Give that project's folder with --directory.")
        link = table.parent.resolve() / table.name
        name = os.path.relpath(link, plan.results.resolve())
        current = targets.resolve(plan, name).file.path
    except UserError as error:
        return f"THIS TABLE MAY BE OUT OF DATE. It cannot be held against the config: {error}"
    if current.resolve() == stored:
        return None
    return (
        "THIS TABLE IS OUT OF DATE: it was made with other settings or files, or by an earlier "
        f"release. To renew it: mtadapt run {plan.results / name}\n"
        "If it was made with --config or --configfile, give `show` the same."
    )


def print_table(path: Path) -> None:
    """A terminal gets it in parts that fit its width."""
    presented = Presented.read(path)
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
    print("\n\n".join(map(aligned, in_blocks(presented.as_text(), width))))
    legend = presented.legend()
    if legend:
        print(f"\n{textwrap.fill(legend, width)}")


def status(arguments: Namespace) -> None:
    plan = load_plan(arguments)
    names = target_names(plan, arguments.targets)
    rows = status_rows(plan, artefacts_behind(plan, names), queued_jobs())
    print_rows(rows, "No trained system is behind this target.")
    print()
    for name in names:
        print(f"{plan.results / name} {what_remains(plan, name)}")


def explain(arguments: Namespace) -> None:
    print_rows(explanation(load_plan(arguments), arguments.system), "")


def graph(arguments: Namespace) -> None:
    output = OutputFile(arguments.output)
    refuse_replacing([output], files_of_config(arguments))
    plan = load_plan(arguments)
    behind = artefacts_behind(plan, target_names(plan, arguments.targets))
    systems = plan.systems_among(behind)
    if not systems:
        raise UserError("No trained system is behind this target, so there is nothing to draw.")
    dot = systems_dot(plan, systems, plan.ensembles_among(behind))
    file_format = output.path.suffix[1:] or "svg"
    write_all({output: dot.encode() if file_format == "dot" else render(dot, file_format)})


def print_rows(rows: list[Json], otherwise: str) -> None:
    titles = list(dict.fromkeys(title for row in rows for title in row))
    cells = [
        ["" if row.get(title) is None else str(row[title]) for title in titles] for row in rows
    ]
    print(aligned([titles, *cells]) if rows else otherwise)
