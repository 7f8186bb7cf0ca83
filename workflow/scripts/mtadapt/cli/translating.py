"""The command that translates documents."""

import logging
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, get_args

from mtadapt.cli.outputs import InputFile, OutputFile, refuse_replacing, write_all
from mtadapt.cli.systems import NamedSystem, has_config
from mtadapt.cli.tasks import Task, Tasks, find_tasks
from mtadapt.corpora.formats.names import LOG_SUFFIX
from mtadapt.corrections.teaching import EXPORTED_LOG
from mtadapt.documents.deliveries import tally
from mtadapt.documents.document_translator import DocumentTranslator, warn_of_lost_characters
from mtadapt.documents.formats.names import MOST_BYTES, format_of
from mtadapt.documents.outcomes import REVIEW_COLUMNS, Translation, doubtful_first
from mtadapt.encoding.tags import SECTIONS
from mtadapt.errors import DamagedFileError, UserError, require_known
from mtadapt.formats import limits
from mtadapt.installation import PACKAGE
from mtadapt.store.tsv import tsv_lines
from mtadapt.translator.description import BESIDE_DESCRIPTION, DESCRIPTION
from mtadapt.translator.flags import Flag, Kind, summary

log = logging.getLogger(__name__)

REFUSED, FLAGGED = 1, 3
"""The exit codes for a file that is not translated, and for a flag that `--fail-on` names."""
_MOST_FILES_NAMED = 10


class _Tables(NamedTuple):
    flags: OutputFile | None
    review: OutputFile | None


def translate(arguments: Namespace) -> None:
    """Write the documents' translations, and tell on standard error what to check in them."""
    fatal_kinds = _kinds(arguments.fail_on)
    found = find_tasks(arguments.files, arguments.output, arguments.format)
    _check_options(arguments, found)
    names = (arguments.flags, arguments.review)
    tables = _Tables(*(None if name is None else OutputFile(name) for name in names))
    system = NamedSystem(arguments)
    _protect_files(arguments, found.tasks, tables, system)
    translator = system.open()
    done = _translated(arguments, found, translator, tables)
    translations = list(done.values())
    flags = [flag for translation in translations for flag in translation.flags]
    if done:
        _write(done, flags, tables)
        _report_origins(arguments, found, translations)
        _report_unused_files(system, translator, translations)
        _report_flags(flags, tables)
    refused = [task.name for task in found.tasks if task not in done]
    if refused:
        log.error(f"error: {len(refused):,} file(s) were not translated: {_listed(refused)}")
        sys.exit(REFUSED)
    raised = sorted(fatal_kinds.intersection(flag.kind for flag in flags))
    if raised:
        log.error(f"The output is written, but has flags that --fail-on names: {', '.join(raised)}")
        sys.exit(FLAGGED)


def _kinds(lists: Sequence[str]) -> set[str]:
    kinds = [kind.strip() for listed in lists for kind in listed.split(",")]
    for kind in kinds:
        require_known("kind", kind, get_args(Kind), "--fail-on")
    return set(kinds)


def _check_options(arguments: Namespace, found: Tasks) -> None:
    """Refuse at once what would be wrong for every file."""
    if arguments.section:
        require_known("section", arguments.section, SECTIONS)
    if found.go_to_a_folder and not arguments.format:
        return
    first = found.tasks[0]
    format_ = format_of(first.name, arguments.format)
    if format_ == "docx" and not first.output and sys.stdout.isatty():
        raise UserError("A Word file cannot be shown in a terminal. Name a file with --output.")
    if format_ != "text" and arguments.layout:
        raise UserError(f"--{arguments.layout} is for plain text. Remove it, or add --format text.")


def _protect_files(
    arguments: Namespace, tasks: Sequence[Task], tables: _Tables, system: NamedSystem
) -> None:
    shown = OutputFile("/dev/stdout")
    taken = {(task.output or shown).path.resolve(): "the translation" for task in tasks}
    for option, table in zip(tables._fields, tables, strict=True):
        if table and not table.is_stream:
            if other := taken.get(table.path.resolve()):
                raise UserError(f"--{option} would overwrite {other}. Name another file.")
            taken[table.path.resolve()] = f"the file of --{option}"
    texts = [InputFile(task.path or Path("/dev/stdin"), "the text to translate") for task in tasks]
    given = [*texts, *system.aids()]
    if not tasks[0].output:
        refuse_replacing([shown], given)
    outputs = [file for file in (*(task.output for task in tasks), *tables) if file]
    refuse_replacing(outputs, given)
    refuse_replacing(outputs, _files_behind(arguments, system))


def _files_behind(arguments: Namespace, system: NamedSystem) -> Iterator[InputFile]:
    """The program, the export, and all that the config of the command's directory reads."""
    yield InputFile(PACKAGE, "a part of mtadapt")
    for path in system.teaching.log_file.parent.glob(f"*{LOG_SUFFIX}"):
        yield InputFile(path, "a log of corrections")
    yield InputFile(system.base / EXPORTED_LOG, "a part of the export")
    yield InputFile(system.teaching.learnt_root, "a part of a learnt model")
    if (system.base / DESCRIPTION).exists():
        for part in (DESCRIPTION, *system.description.folders(), *BESIDE_DESCRIPTION):
            yield InputFile(system.base / part, "a part of the export")
    if has_config(arguments):
        # This imports Snakemake, which is slow to load, and which an export lacks.
        from mtadapt.cli.config_files import files_of_config  # noqa: PLC0415

        yield from files_of_config(arguments)


def _translated(
    arguments: Namespace, found: Tasks, translator: DocumentTranslator, tables: _Tables
) -> dict[Task, Translation]:
    """Among the files for a folder, one that fails is reported, and the others go on."""
    if not found.go_to_a_folder:
        return {task: _translation(arguments, task, translator, tables) for task in found.tasks}
    done = {}
    for task in found.tasks:
        try:
            translation = _translation(arguments, task, translator, tables)
        except DamagedFileError:
            raise
        except (UserError, OSError) as error:
            named = "" if task.name in str(error) else f"{task.name}: "
            log.error(f"error: {named}{error}")
        except Exception:
            log.exception(f"{task.name}: unexpected error")
        else:
            done[task] = _with_places_in(task.name, translation)
            if len(found.tasks) > 1:
                log.warning(f"{task.name}: {tally([translation])}")
    return done


def _translation(
    arguments: Namespace, task: Task, translator: DocumentTranslator, tables: _Tables
) -> Translation:
    format_ = format_of(task.name, arguments.format)
    content = _read(task, format_ == "text")
    translation = translator.translate_document(
        content,
        task.name,
        format_,
        arguments.layout or "lines",
        arguments.section,
        arguments.placeholders,
        fuzzy=arguments.fuzzy,
    )
    is_piped = not (task.path or Path("/dev/stdin")).is_file()
    if is_piped and translation.content != content:
        for file in filter(None, (task.output, *tables)):
            file.refuse_replacing_content(content)
    return translation


def _read(task: Task, is_plain: bool) -> bytes:
    """What is too large is not read to its end."""
    most = limits.MOST_BYTES_TO_TRANSLATE if is_plain else MOST_BYTES
    with task.path.open("rb") if task.path else sys.stdin.buffer as stream:
        content = stream.read(most + 1)
    if is_plain and len(content) > most:
        raise UserError(
            f"{task.name} has over {most // 10**6} MB. Split it, or "
            "translate it in shards as a corpus, with `translate:` in the config."
        )
    return content


def _with_places_in(name: str, translation: Translation) -> Translation:
    return translation._replace(
        flags=[flag._replace(place=f"{name}, {flag.place}") for flag in translation.flags],
        rows=[row._replace(place=f"{name}, {row.place}") for row in translation.rows],
    )


def _write(done: dict[Task, Translation], flags: Sequence[Flag], tables: _Tables) -> None:
    contents = {task.output: each.content for task, each in done.items() if task.output}
    if tables.flags:
        contents[tables.flags] = _as_tsv(Flag._fields, flags)
    if tables.review:
        rows = doubtful_first([row for each in done.values() for row in each.rows])
        contents[tables.review] = _as_tsv(REVIEW_COLUMNS, [row.cells() for row in rows])
    write_all(contents)
    for task, translation in done.items():
        if not task.output:
            sys.stdout.buffer.write(translation.content)
            sys.stdout.flush()


def _as_tsv(header: Sequence[str], rows: Sequence[Sequence[object]]) -> bytes:
    # A file's name need not be UTF-8.
    return "".join(f"{line}\n" for line in tsv_lines(header, rows)).encode(errors="replace")


def _report_origins(arguments: Namespace, found: Tasks, done: Sequence[Translation]) -> None:
    """As a filter, it says nothing while there is nothing but the model's work to tell of."""
    is_filter = not found.tasks[0].output
    is_notable = arguments.memory or any(each.from_memory or each.skipped for each in done)
    if is_notable or not is_filter:
        files = f"Wrote {len(done):,} file(s) to {arguments.output}. " * found.go_to_a_folder
        log.warning(files + tally(done))
    if found.passed_over:
        names = _listed(list(map(str, found.passed_over)))
        log.warning(f"Passed over {len(found.passed_over):,} file(s) of other kinds: {names}")


def _report_unused_files(
    system: NamedSystem, translator: DocumentTranslator, done: Sequence[Translation]
) -> None:
    sources = [row.source for translation in done for row in translation.rows]
    if not sources:
        return
    warnings = translator.memory.warnings(sources)
    if translator.glossary_of_files:
        warnings += translator.glossary_of_files.warnings(sources, system.glossaries())
    for warning in warnings:
        log.warning(f"warning: {warning}")


def _report_flags(flags: Sequence[Flag], tables: _Tables) -> None:
    warn_of_lost_characters(flags)
    if flags:
        log.warning(summary(flags) + ("" if any(tables) else "\n--flags FILE lists them."))


def _listed(names: Sequence[str]) -> str:
    more = ", …" if len(names) > _MOST_FILES_NAMED else ""
    return ", ".join(names[:_MOST_FILES_NAMED]) + more
