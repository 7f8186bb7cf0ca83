"""gettext catalogues. Each message without a translation gets one, marked fuzzy."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import PurePath

import xxhash

from mtadapt.documents.formats import po_plurals, review_notes
from mtadapt.documents.formats.names import Document
from mtadapt.documents.formats.po_writing import PoWriter
from mtadapt.documents.outcomes import Outcome, Translate
from mtadapt.documents.syntax import access_keys
from mtadapt.documents.syntax import names as syntaxes
from mtadapt.formats.plural_rules import is_singular
from mtadapt.formats.po import Catalogue, Entry, quoted
from mtadapt.translator.markup.inline import Earlier, Passage, Plural

_BY_MACHINE, _FROM_MEMORY = "Machine translation by mtadapt", "From the translation memory"
_NOTE = "mtadapt: "
_EARLIER = f"{_NOTE}earlier translation: "
_SYNTAX_BY_SUFFIX = {".rst": syntaxes.RESTRUCTURED_TEXT, ".md": syntaxes.MARKDOWN}
# For the model's text, where a charset lacks what a typesetter would take.
_PLAINER = {"’": "'", "‘": "'", "“": '"', "”": '"', "„": '"', "…": "...", "–": "-", "—": "-"}
_PLAINER |= {"œ": "oe", "Œ": "Oe", "\u202f": " ", "\xa0": " "}


def translate(document: Document, translate: Translate) -> bytes:
    catalogue = Catalogue(document.content, document.name)
    metadata = catalogue.metadata
    document.require_language(metadata.get("X-Source-Language"), 0)
    document.require_language(metadata.get("Language"), 1)
    due = list(_due(catalogue, document))
    if not due:
        return document.content
    header, forms = {"Language": metadata.get("Language") or document.langs[1]}, []
    has_plurals = any(entry.plural is not None for entry in due)
    if has_plurals or "Plural-Forms" in metadata:
        header["Plural-Forms"] = po_plurals.rule_of(catalogue, header["Language"], document.name)
    if has_plurals:
        forms = po_plurals.forms_of(header["Plural-Forms"], document.name)
    keys = access_keys.of_catalogue(entry.source for entry in catalogue.messages)
    passages = [_passages(entry, forms, keys) for entry in due]
    outcomes, writer = iter(translate(list(chain.from_iterable(passages)))), PoWriter(catalogue)
    for entry, asked in zip(due, passages, strict=True):
        _fill(entry, list(islice(outcomes, len(asked))), writer, document)
    return writer.content(header)


def _due(catalogue: Catalogue, document: Document) -> Iterator[Entry]:
    document.skip("obsolete", catalogue.obsolete)
    for entry in catalogue.messages:
        if "read-only" in entry.flags:
            document.skip("locked")
        elif not any(entry.translations):
            yield entry
        elif not entry.is_fuzzy:
            document.skip("already translated" if all(entry.translations) else "partly translated")
        elif _was_drafted_for(entry, entry.sources):
            document.skip("awaiting review")
        elif document.options.fuzzy:
            yield entry
        else:
            document.skip("fuzzy (--fuzzy translates them)")


def _was_drafted_for(entry: Entry, sources: Sequence[str]) -> bool:
    return any(line.endswith(_seal(entry, sources)) for line in entry.said_after(f"# {_NOTE}"))


def _seal(entry: Entry, sources: Sequence[str]) -> str:
    """Name the source that a draft was made for, as msgmerge passes comments on to a changed one.

    So `--fuzzy` replaces neither a draft nor a reviewer's unfinished edits to it.
    """
    source = "\0".join([entry.context or "", *sources])
    return f" (source {xxhash.xxh32_hexdigest(source.encode())})"


def _passages(entry: Entry, forms: list[list[int]], of_file: frozenset[str]) -> list[Passage]:
    files = " ".join(entry.said_after("#:")).split()
    suffixes = {PurePath(file.partition(":")[0]).suffix for file in files}
    syntax = of_file.union(entry.flags, filter(None, map(_SYNTAX_BY_SUFFIX.get, suffixes)))
    passage = Passage([entry.source], f"line {entry.line}", entry.context or "", syntax=syntax)
    if entry.plural is None:
        return [passage._replace(earlier=_earlier(entry, 0, is_for_one=True))]
    return [
        passage._replace(
            pieces=[po_plurals.source_for(counts, entry.source, entry.plural, syntax)],
            plural=Plural(entry.source, entry.plural, counts[0]),
            earlier=_earlier(entry, form, is_singular(counts)),
        )
        for form, counts in enumerate(forms)
    ]


def _earlier(entry: Entry, form: int, is_for_one: bool) -> Earlier | None:
    sources = entry.previous_sources()
    is_a_draft = any(_BY_MACHINE in comment.text for comment in entry.comments)
    if is_a_draft and not _was_drafted_for(entry, sources):
        # It is still unreviewed, so msgmerge has kept the source of the translation before it.
        return None
    translation = entry.translations[min(form, len(entry.translations) - 1)]
    return (
        Earlier(sources[0 if is_for_one else -1], translation) if sources and translation else None
    )


def _fill(entry: Entry, outcomes: Sequence[Outcome], writer: PoWriter, document: Document) -> None:
    """A message gets all its plural forms or none, as a program would show an empty one."""
    texts = [_text(outcome, writer) for outcome in outcomes]
    notes = [*review_notes.reasons_in(outcomes), *review_notes.nearest_in(outcomes)]
    comments = [comment.text[2:] for comment in entry.comments if comment.text.startswith("# ")]
    earlier = [comment for comment in comments if comment.startswith(_EARLIER)]
    if any(outcome.origin == "untranslated" for outcome in outcomes):
        lines = [f"{_NOTE}left untranslated"]
    elif not writer.can_write("".join(texts)):
        problem = f"with a translation that {writer.charset} cannot hold"
        advice = "convert the file with msgconv -t UTF-8"
        document.skip(f"{problem} ({advice})")
        loss = f"{writer.charset} would lose a character ({advice})"
        document.unwritable[f"line {entry.line}"] = loss
        lines = [f"{_NOTE}left untranslated, {problem}"]
    else:
        writer.translate(entry, texts)
        is_recalled = all(outcome.origin == "memory" for outcome in outcomes)
        confidence = review_notes.confidence_in(outcomes) + _seal(entry, entry.sources)
        lines = [_FROM_MEMORY if is_recalled else _BY_MACHINE, _NOTE + confidence]
        earlier += [
            _EARLIER + quoted(old) for old in entry.translations if old and old not in texts
        ]
    lines += [*(_NOTE + note for note in notes), *dict.fromkeys(earlier)]
    stale = [comment for comment in entry.comments if _is_ours(comment.text)]
    writer.comment(entry, lines, stale)


def _text(outcome: Outcome, writer: PoWriter) -> str:
    text = outcome.text
    if outcome.origin in ("memory", "mixed") or writer.can_write(text):
        return text
    return "".join(sign if writer.can_write(sign) else _PLAINER.get(sign, sign) for sign in text)


def _is_ours(comment: str) -> bool:
    return comment in (f"# {_BY_MACHINE}", f"# {_FROM_MEMORY}") or comment.startswith(f"# {_NOTE}")
