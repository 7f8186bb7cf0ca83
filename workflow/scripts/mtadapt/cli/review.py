"""The commands that look at a plan or a store."""

import os
import shutil
import sys
import textwrap
from argparse import Namespace
from collections import Counter
from contextlib import suppress
from pathlib import Path

from mtadapt.cli.config_files import files_of_config
from mtadapt.cli.outputs import OutputFile
from mtadapt.cli.project import (
    artefacts_behind,
    load_config,
    load_plan,
    plan_of,
    queued_jobs,
    results_of,
    target_names,
)
from mtadapt.errors import DamagedFileError, UserError, unknown
from mtadapt.plan import targets
from mtadapt.plan.results.graph import systems_dot
from mtadapt.report.drawing import render
from mtadapt.report.presentation import Presented
from mtadapt.report.review import inventory
from mtadapt.report.review.defined import defined_keys, require_resolved
from mtadapt.report.review.explanation import explanation
from mtadapt.report.review.status import status_rows, what_remains
from mtadapt.report.typesetting import aligned, in_blocks
from mtadapt.store import locks
from mtadapt.store.artefacts import SPEC, Artefact
from mtadapt.store.files import Json, readable_manifest
from mtadapt.store.integrity import Receipt, damaged_files
from mtadapt.store.specs import SPECS, Spec
from mtadapt.store.store import Store


def show(arguments: Namespace) -> None:
    table = arguments.directory / arguments.table
    if not table.is_file():
        raise UserError(
            f"There is no file {arguments.table} in {arguments.directory}. Give a table's path, "
            "as in results/tables/NAME.tsv, after `mtadapt run` has made it."
        )
    stored = Artefact[Spec](table.resolve().parent)
    if stored.receipt.exists() and stored.folder.parent.name in SPECS:
        for path in damaged_files(stored):
            raise DamagedFileError(path)
        if doubt := _why_not_current(table, arguments):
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
    if legend := presented.legend():
        print(f"\n{textwrap.fill(legend, width)}")


def status(arguments: Namespace) -> None:
    plan = load_plan(arguments)
    names = target_names(plan, arguments.targets)
    rows = status_rows(plan, artefacts_behind(plan, names), queued_jobs())
    _print(rows, "No trained system is behind this target.")
    print()
    for name in names:
        print(f"{plan.results / name} {what_remains(plan, name)}")


def explain(arguments: Namespace) -> None:
    _print(explanation(load_plan(arguments), arguments.system), "")


def graph(arguments: Namespace) -> None:
    output = OutputFile(arguments.output)
    output.refuse_replacing(files_of_config(arguments))
    plan = load_plan(arguments)
    behind = artefacts_behind(plan, target_names(plan, arguments.targets))
    if not (systems := plan.systems_among(behind)):
        raise UserError("No trained system is behind this target, so there is nothing to draw.")
    dot = systems_dot(plan, systems, plan.ensembles_among(behind))
    file_format = output.path.suffix[1:] or "svg"
    output.write(dot.encode() if file_format == "dot" else render(dot, file_format))


def runs(arguments: Namespace) -> None:
    plan = load_plan(arguments)
    stored = inventory.take_inventory(plan, defined_keys(plan), queued_jobs())
    _print([inventory.describe_run(s) for s in stored if s.stage == "train"], "No run is stored.")
    total = inventory.bytes_taken(stored)
    unused = inventory.bytes_freed(s for s in stored if not s.used)
    print(
        f"\nWith its corpora, the store holds {inventory.megabytes(total)}. "
        f"This config does not use {inventory.megabytes(unused)} of it."
    )


def verify(arguments: Namespace) -> None:
    root = results_of(load_config(arguments)) / "store"
    if not (stored := Store(root).on_disk()):
        raise UserError(
            f"Nothing is stored in {root.resolve()}. Give the project's folder with -d."
        )
    finished = [own for own in stored if own.receipt.exists() or own.manifest.exists()]
    damaged = [
        path for own in finished if not locks.is_busy(own.folder) for path in damaged_files(own)
    ]
    damaged += [own.folder / SPEC for own in finished if not readable_manifest(own.folder / SPEC)]
    for path in damaged:
        print(f"{path} is {'damaged' if path.exists() else 'missing'}")
        # A run reads only the files whose size or time has changed.
        with suppress(OSError):
            os.utime(path)
    unlisted = sum(bool(r and r.checksums is None) for r in map(Receipt.read, finished))
    if unlisted:
        print(f"{unlisted} folder(s) have no checksums, so only their structure was checked.")
    if damaged:
        raise UserError(
            f"{len(damaged)} file(s) are damaged or missing. Restore them from a copy, or ask "
            "for your targets again, which remakes the files behind them."
        )
    print(f"No damage in {len(finished)} finished folder(s).")


def prune(arguments: Namespace) -> None:
    plan = plan_of(load_config(arguments, needs_file=True))
    require_resolved(plan)
    with locks.alone_in(plan.store.root) as no_run_is_live:
        if arguments.delete and not no_run_is_live:
            raise UserError("Snakemake is running here. Prune when it has finished.")
        queued = queued_jobs(must_know=arguments.delete)
        stored = inventory.take_inventory(plan, defined_keys(plan), queued)
        models = inventory.unused_models(plan, stored)
        if arguments.runs:
            doomed = _named_runs(arguments.runs, stored, models)
            _print(list(map(inventory.describe_run, doomed)), "")
        else:
            doomed = inventory.disposable(stored, kept=models)
            _print(list(map(inventory.describe_run, models)), "No run is unused.")
            if models:
                print(
                    "\nThis config does not use these models. They are kept, with all that they "
                    "were made from, unless you name them: mtadapt prune RUN --delete"
                )
        stages = ", ".join(f"{stage} {n}" for stage, n in Counter(s.stage for s in doomed).items())
        size = inventory.megabytes(inventory.bytes_freed(doomed))
        summary = f"{len(doomed)} folder(s), {size}{stages and f' ({stages})'}"
        if arguments.delete:
            links = inventory.delete(plan, doomed)
            print(f"\nDeleted {summary}.")
            if links:
                print(f"{links} target(s) pointed there. Run Snakemake to link the current ones.")
        else:
            print(
                "\nNothing was deleted." + (f" Add --delete to remove {summary}." if doomed else "")
            )


def _named_runs(
    names: list[str], stored: list[inventory.Stored], models: list[inventory.Stored]
) -> list[inventory.Stored]:
    trainings = [each for each in stored if each.stage == "train"]
    by_name = {run.artefact.folder.name: run for run in (*trainings, *models)}
    for name in names:
        if name not in by_name:
            unused = [other for other, run in by_name.items() if not run.used]
            raise UserError(unknown("unused run", name, unused))
        if by_name[name].used:
            raise UserError(f"The run {name} is in use, by the config or by a job.")
    return [by_name[name] for name in dict.fromkeys(names)]


def _print(rows: list[Json], otherwise: str) -> None:
    titles = list(dict.fromkeys(title for row in rows for title in row))
    cells = [
        ["" if row.get(title) is None else str(row[title]) for title in titles] for row in rows
    ]
    print(aligned([titles, *cells]) if rows else otherwise)
