"""The commands that look at a plan or a store."""

from argparse import Namespace

from mtadapt.cli.project import artefacts_behind, load_plan, queued_jobs
from mtadapt.errors import UserError, unknown
from mtadapt.report import inventory
from mtadapt.report.graph import render, systems_dot
from mtadapt.report.status import status_rows
from mtadapt.report.tables import aligned
from mtadapt.store import locks
from mtadapt.store.files import Json, atomic_path, stored_lines


def show(arguments: Namespace) -> None:
    print(aligned([line.split("\t") for line in stored_lines(arguments.table)]))


def status(arguments: Namespace) -> None:
    plan = load_plan(arguments)
    rows = status_rows(plan, artefacts_behind(plan, arguments.targets), queued_jobs())
    _print(rows, "No trained system is behind this target.")


def graph(arguments: Namespace) -> None:
    output = arguments.output.resolve()
    plan = load_plan(arguments)
    dot = systems_dot(plan, plan.systems_among(artefacts_behind(plan, arguments.targets)))
    picture = dot.encode() if output.suffix == ".dot" else render(dot, output.suffix[1:] or "svg")
    with atomic_path(output) as scratch:
        scratch.write_bytes(picture)


def runs(arguments: Namespace) -> None:
    stored = inventory.take_inventory(load_plan(arguments), queued_jobs())
    _print([inventory.describe_run(s) for s in stored if s.stage == "train"], "No run is stored.")
    total, unused = sum(s.size for s in stored), sum(s.size for s in stored if not s.used)
    print(
        f"\nWith its corpora, the store holds {inventory.megabytes(total)}. "
        f"This config does not use {inventory.megabytes(unused)} of it."
    )


def prune(arguments: Namespace) -> None:
    plan = load_plan(arguments)
    with locks.alone_in(plan.store.root) as no_run_is_live:
        if arguments.delete and not no_run_is_live:
            raise UserError("Snakemake is running here. Prune when it has finished.")
        unused = [s for s in inventory.take_inventory(plan, queued_jobs()) if not s.used]
        if arguments.runs:
            by_name = {stored.folder.name: stored for stored in unused if stored.stage == "train"}
            for name in arguments.runs:
                if name not in by_name:
                    raise UserError(unknown("unused run", name, by_name))
            unused = [by_name[name] for name in dict.fromkeys(arguments.runs)]
        _print(
            [inventory.describe_run(s) for s in unused if s.stage == "train"], "No run is unused."
        )
        summary = f"{len(unused)} folder(s), {inventory.megabytes(sum(s.size for s in unused))}"
        if arguments.delete:
            inventory.delete(plan, unused)
            print(f"\nDeleted {summary}.")
        else:
            print(f"\nNothing was deleted. Add --delete to remove {summary}.")


def _print(rows: list[Json], otherwise: str) -> None:
    cells = [["" if value is None else str(value) for value in row.values()] for row in rows]
    print(aligned([list(rows[0]), *cells]) if rows else otherwise)
