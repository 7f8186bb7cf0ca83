"""The commands that list, check and prune what is stored."""

import os
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from mtadapt.cli.naming import find_system
from mtadapt.cli.project import load_config, load_plan, plan_of, queued_jobs, results_of
from mtadapt.cli.review import print_rows
from mtadapt.corpora.corrections_log import parsed
from mtadapt.corpora.formats.names import LOG_SUFFIX
from mtadapt.corrections.learnt import LearntFolder
from mtadapt.errors import UserError, unknown
from mtadapt.plan.plan import Plan
from mtadapt.report.review import inventory
from mtadapt.report.review.defined import defined_keys, require_resolved
from mtadapt.store import locks
from mtadapt.store.artefacts import SPEC
from mtadapt.store.files import readable_manifest, remove
from mtadapt.store.integrity import Receipt, damaged_files
from mtadapt.store.store import Store


def runs(arguments: Namespace) -> None:
    plan = load_plan(arguments)
    stored = inventory.take_inventory(plan, defined_keys(plan), queued_jobs())
    print_rows(
        [inventory.describe_run(s) for s in stored if s.stage == "train"], "No run is stored."
    )
    total = inventory.bytes_taken(stored)
    unused = inventory.bytes_freed(s for s in stored if not s.used)
    print(
        f"\nWith its corpora, the store holds {inventory.megabytes(total)}. "
        f"This config does not use {inventory.megabytes(unused)} of it."
    )


def verify(arguments: Namespace) -> None:
    results = results_of(load_config(arguments))
    root = results / "store"
    stored = Store(root).on_disk()
    if not stored:
        raise UserError(
            f"Nothing is stored in {root.resolve()}. Give the project's folder with -d."
        )
    finished = [job for job in stored if job.receipt.exists() or job.manifest.exists()]
    damaged = [
        path for job in finished if not locks.is_busy(job.folder) for path in damaged_files(job)
    ]
    damaged += [job.folder / SPEC for job in finished if not readable_manifest(job.folder / SPEC)]
    for path in damaged:
        print(f"{path} is {'damaged' if path.exists() else 'missing'}")
        # A run reads only the files whose size or time has changed.
        with suppress(OSError):
            os.utime(path)
    of_corrections = list(_damage_to_corrections(results))
    for complaint in of_corrections:
        print(complaint)
    unlisted = sum(bool(r and r.checksums is None) for r in map(Receipt.read, finished))
    if unlisted:
        print(f"{unlisted} folder(s) have no checksums, so only their structure was checked.")
    if damaged:
        raise UserError(
            f"{len(damaged)} file(s) are damaged or missing. Restore them from a copy, or ask "
            "for your targets again, which remakes the files behind them."
        )
    if of_corrections:
        raise UserError(f"{len(of_corrections)} file(s) of what systems were taught are damaged.")
    print(f"No damage in {len(finished)} finished folder(s).")


def _damage_to_corrections(results: Path) -> Iterator[str]:
    for path in sorted(Path().glob(f"*{LOG_SUFFIX}")):
        try:
            parsed(path.read_bytes(), path)
        except UserError as error:
            yield str(error)
    for folder in LearntFolder.all_in(results):
        for path in folder.damaged_files():
            yield f"{path} is damaged or missing. The next use of its system learns it again."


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
            print_rows(list(map(inventory.describe_run, doomed)), "")
        else:
            doomed = inventory.disposable(stored, kept=models)
            print_rows(list(map(inventory.describe_run, models)), "No run is unused.")
            if models:
                print(
                    "\nThis config does not use these models. They are kept, with all that they "
                    "were made from, unless you name them: mtadapt prune RUN --delete"
                )
        stages = ", ".join(f"{stage} {n}" for stage, n in Counter(s.stage for s in doomed).items())
        size = inventory.megabytes(inventory.bytes_freed(doomed))
        summary = f"{len(doomed)} folder(s), {size}{stages and f' ({stages})'}"
        if not arguments.runs:
            _prune_learnt(plan, arguments.delete)
        if arguments.delete:
            links = inventory.delete(plan, doomed)
            print(f"\nDeleted {summary}.")
            if links:
                print(f"{links} target(s) pointed there. Run Snakemake to link the current ones.")
        else:
            print(
                "\nNothing was deleted." + (f" Add --delete to remove {summary}." if doomed else "")
            )


def _prune_learnt(plan: Plan, deletes: bool) -> None:
    """The logs are never touched, and can make any learnt model again."""
    current = set()
    for path in Path().glob(f"*{LOG_SUFFIX}"):
        with suppress(UserError):
            teaching = find_system(plan, path.name.removesuffix(LOG_SUFFIX))
            current.add(LearntFolder.of(teaching).folder.name)
    for learnt in LearntFolder.all_in(plan.results):
        if learnt.folder.name not in current and not learnt.is_in_use():
            verb = "Deleted" if deletes else "--delete removes"
            size = inventory.megabytes(learnt.size())
            print(f"{verb} {learnt.folder}, {size}, which an earlier model learnt.")
            if deletes:
                remove(learnt.folder)


def _named_runs(
    names: list[str], stored: list[inventory.Stored], models: list[inventory.Stored]
) -> list[inventory.Stored]:
    trainings = [run for run in stored if run.stage == "train"]
    by_name = {run.artefact.folder.name: run for run in (*trainings, *models)}
    for name in names:
        if name not in by_name:
            unused = [other for other, run in by_name.items() if not run.used]
            raise UserError(unknown("unused run", name, unused))
        if by_name[name].used:
            raise UserError(f"The run {name} is in use, by the config or by a job.")
    return [by_name[name] for name in dict.fromkeys(names)]
