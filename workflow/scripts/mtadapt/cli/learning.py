"""The command that teaches a system, lists what it was taught, and takes that back."""

import os
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from mtadapt.cli.systems import NamedSystem
from mtadapt.corpora.corrections_log import Entry
from mtadapt.corpora.formats.saved_pairs import SavedPair
from mtadapt.corpora.text import one_line
from mtadapt.corrections.learnt import LearntFolder, Record, mark_of
from mtadapt.corrections.reviewed_files import read_reviewed
from mtadapt.corrections.screening import Refusals, Screen
from mtadapt.corrections.system import Receipt, logged
from mtadapt.errors import UserError, unknown
from mtadapt.store.tsv import tsv_lines
from mtadapt.translator.bilingual_files import expanded

_COLUMNS = ("id", "time", "origin", "kind", "state", "context", "source", "translation")
_MOST_TRIED = 200


def learn(arguments: Namespace) -> None:
    if sum(map(bool, (arguments.files, arguments.list, arguments.take_back))) > 1:
        raise UserError("Give files to learn, or --list, or --take-back, but only one of those.")
    # Finding the system moves into its project.
    files, start = [path.absolute() for path in arguments.files], Path.cwd()
    system = NamedSystem(arguments)
    if arguments.list:
        _list(system)
    elif arguments.take_back:
        _take_back(system, arguments.take_back, start)
    elif files:
        _learn_files(system, expanded(files, system.description.langs, "reviewed file"))
    elif system.teaching.log_file.exists():
        system.catch_up()
        print(system.taught().progress().summary(system.teaching.name))
    else:
        raise UserError("Name the reviewed files to learn: PO, XLIFF, TMX or tables.")


def _learn_files(system: NamedSystem, files: Sequence[Path]) -> None:
    """Every file is read first, so that one that is refused leaves the log as it was."""
    refusals = {file: Refusals() for file in files}
    pairs = {file: read_reviewed(file, system.description.langs, refusals[file]) for file in files}
    system.make_protected_sets()
    log, screen, new = system.teaching.log(), Screen(system.teaching), set[str]()
    for file in files:
        origin = _origin(file, system)
        kept = screen.corrections(pairs[file], refusals[file])
        receipt = logged(log, "correction", kept, origin, refusals[file])
        _print_receipt(origin, receipt)
        new.update(entry.id for entry in receipt.new)
        pairs[file] = kept
    given = {pair[:2] for file in files for pair in pairs[file]}
    entries = [entry for entry in log.contents().in_force("correction") if entry.pair[:2] in given]
    if not entries:
        raise UserError("There was nothing to learn.")
    held = f"{len(entries):,} correction(s) now hold as exact matches"
    print(f"{held}, and are logged in {system.teaching.log_file}.", flush=True)
    system.catch_up()
    _print_passed_over(system, entries)
    count = sum(entry.id in new for entry in entries)
    print(f"{count:,} of {len(entries):,} correction(s) were new. {_outcome(system, entries)}")


def _print_receipt(origin: str, receipt: Receipt) -> None:
    print(f"{origin}: {receipt.summary()}")
    for reason, examples in receipt.examples.items():
        print(*(f"  {reason}: {example}" for example in examples), sep="\n")
        if more := receipt.left_out[reason] - len(examples):
            print(f"  {reason}: {more:,} more")


def _print_passed_over(system: NamedSystem, entries: Sequence[Entry]) -> None:
    record = LearntFolder.of(system.teaching).record() or Record()
    reasons = Counter(filter(None, map(record.passed_over.get, map(mark_of, entries))))
    for reason, count in reasons.most_common():
        print(f"  {count:,} hold only as exact matches: {reason}")


def _outcome(system: NamedSystem, entries: Sequence[Entry]) -> str:
    if obstacle := system.teaching.obstacle():
        return f"Exact matches are all that '{system.teaching.name}' gains, as {obstacle}."
    tried = [entry.pair for entry in entries[:: len(entries) // (_MOST_TRIED + 1) + 1]]
    among = "them" if len(tried) == len(entries) else f"a sample of {len(tried)}"
    return f"The model alone now gets {_count_right(system, tried):,} of {among} right."


def _count_right(system: NamedSystem, pairs: Sequence[SavedPair]) -> int:
    sources = "\n".join(one_line(pair.source) for pair in pairs)
    translations = system.model_alone().translate_document(sources.encode(), format="text")
    lines = translations.content.decode().split("\n")
    return sum(line.split() == pair.target.split() for line, pair in zip(lines, pairs, strict=True))


def _list(system: NamedSystem) -> None:
    contents = system.teaching.log().contents()
    in_force = {entry.id for entry in contents.in_force()}
    record, may_learn = system.learnt().record, not system.teaching.obstacle()
    exported = {entry.id: entry for entry in system.teaching.exported().standing}

    def row(entry: Entry) -> list[object]:
        state = "to be learnt" if may_learn and entry.kind == "correction" else "in force"
        if entry.id in exported:
            state = "exported"
        elif entry.id not in in_force:
            state = "repeated" if contents.has(entry.kind, entry.pair) else "replaced"
        elif reason := record.passed_over.get(mark_of(entry)):
            state = f"exact match only: {reason}"
        elif mark_of(entry) in record.learnt:
            state = "learnt"
        texts = entry.pair.context, entry.pair.source, entry.pair.target
        return [entry.id, entry.time, entry.origin, entry.kind, state, *texts]

    rows = map(row, [*exported.values(), *contents.standing])
    sys.stdout.writelines(f"{line}\n" for line in tsv_lines(_COLUMNS, rows))


def _take_back(system: NamedSystem, names: Sequence[str], start: Path) -> None:
    """Each name is an entry's id, or its origin as that is listed or as a path from `start`."""
    taught_log = system.teaching.log()
    entries, ids = taught_log.contents().standing, set[str]()
    for name in names:
        origins = (name, _origin(start / name, system))
        found = {entry.id for entry in entries if entry.id == name or entry.origin in origins}
        if not found and any(name in (e.id, e.origin) for e in system.teaching.exported().standing):
            raise UserError(
                f"--take-back: '{name}' came with this export, whose model has learnt it. "
                "Take it back in the project, and export again."
            )
        if not found:
            complaint = unknown("id or origin", name, {entry.origin for entry in entries})
            raise UserError(f"--take-back: {complaint} --list shows them. Nothing was taken back.")
        ids |= found
    taken = taught_log.take_back(ids)
    shared = sum(taught_log.contents().has(entry.kind, entry.pair) for entry in taken)
    remark = f" {shared:,} still hold, as another origin gave them too." if shared else ""
    print(f"Took back {len(taken):,} entry(ies).{remark}", flush=True)
    system.catch_up()
    print(system.taught().progress().summary(system.teaching.name))


def _origin(file: Path, system: NamedSystem) -> str:
    """From the log's folder, so that it stays true when the project moves."""
    path, folder = Path(os.path.normpath(file)), system.teaching.log_file.parent
    origin = str(path.relative_to(folder) if path.is_relative_to(folder) else path)
    # A file's name need not be UTF-8.
    return origin.encode(errors="replace").decode()
