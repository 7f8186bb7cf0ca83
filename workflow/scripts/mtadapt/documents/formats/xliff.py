"""XLIFF 1.2 and 2. Each segment that has no translation yet gets one, marked as a machine's."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from lxml import etree

from mtadapt.documents.formats import review_notes
from mtadapt.documents.formats.names import Document
from mtadapt.documents.formats.xliff_codes import pieces_of
from mtadapt.documents.formats.xml_writing import XmlWriter, declarations, new_element
from mtadapt.documents.outcomes import Outcome, Translate
from mtadapt.documents.syntax import access_keys
from mtadapt.documents.syntax import names as syntaxes
from mtadapt.errors import UserError
from mtadapt.formats import states
from mtadapt.formats.splicing import Splice, spliced
from mtadapt.formats.xml import XML_SPACE, Element, inherited, local_name, text_of
from mtadapt.languages import as_tag
from mtadapt.translator.markup.inline import Passage, read_aloud, written

_AUTHOR = "mtadapt"
_SEGMENT_MARKS = ".//{*}mrk[@mtype='seg']"


class _Segment(NamedTuple):
    unit: Element
    holder: Element
    """What has the `source` and the `target`: the unit in XLIFF 1.2, and a `segment` in 2."""
    source: Element
    """Or one marked segment of a `seg-source`."""
    target: Element | None
    label: str
    """Starts its note, if its unit has several segments."""
    context: str

    @property
    def is_marked(self) -> bool:
        return local_name(self.source) == "mrk"


_Translated = tuple[_Segment, Outcome]


def translate(document: Document, translate: Translate) -> bytes:
    file = XmlWriter(document.content, document.name)
    root = file.root
    if local_name(root) != "xliff":
        raise UserError(f"{document.name} is no XLIFF file: its root is <{local_name(root)}>.")
    is_first_version = not root.get("version", "1").startswith("2")
    names = ("source-language", "target-language") if is_first_version else ("srcLang", "trgLang")
    for holder in root.iter("{*}file") if is_first_version else [root]:
        for side, name in enumerate(names):
            document.require_language(holder.get(name), side)
        file.set(holder, {names[1]: holder.get(names[1]) or as_tag(document.langs[1])})
    due = []
    for unit in root.iter("{*}trans-unit", "{*}unit"):
        for segment in _segments(unit, file):
            reason = _reason_to_skip(segment, file)
            if reason:
                document.skip(reason)
            else:
                due.append(segment)
    keys = access_keys.of_catalogue(map(text_of, root.iter("{*}source")))
    outcomes = translate([_passage(segment, file, keys) for segment in due])
    for unit, run in groupby(zip(due, outcomes, strict=True), lambda pair: pair[0].unit):
        translated = list(run)
        filled = [pair for pair in translated if pair[1].origin != "untranslated"]
        for holder, of_holder in groupby(filled, lambda pair: pair[0].holder):
            _fill(holder, list(of_holder), file)
        _annotate(unit, translated, file)
    return file.content()


def _segments(unit: Element, file: XmlWriter) -> Iterator[_Segment]:
    holders = unit.findall("{*}segment") if local_name(unit) == "unit" else [unit]
    context = states.context_of(unit)
    for number, holder in enumerate(holders, 1):
        source, target = holder.find("{*}source"), holder.find("{*}target")
        marks = holder.findall(f"{{*}}seg-source/{_SEGMENT_MARKS}")
        targets = (
            {} if target is None else {m.get("mid"): m for m in target.iterfind(_SEGMENT_MARKS)}
        )
        if source is None:
            continue
        # A target that is not segmented counts as a whole, and is replaced as one.
        is_whole = not targets and target is not None and _is_held(holder, source, target, file)
        if not marks or is_whole:
            yield _Segment(unit, holder, source, target, _label(number, len(holders)), context)
            continue
        for position, mark in enumerate(marks, 1):
            counterpart = targets.get(mark.get("mid"))
            # The missing segment of a target has been merged into another.
            if counterpart is not None or not targets:
                yield _Segment(
                    unit, holder, mark, counterpart, _label(position, len(marks)), context
                )


def _label(number: int, total: int) -> str:
    return f"Segment {number}: " if total > 1 else ""


def _reason_to_skip(segment: _Segment, file: XmlWriter) -> str | None:
    holder, source, target = segment.holder, segment.source, segment.target
    if states.is_locked(holder, source):
        return "locked"
    if inherited(source, "translate") == "no":
        return "not to be translated"
    if target is not None and _is_held(holder, source, target, file):
        return "already translated"
    if states.is_confirmed(holder, source):
        return "confirmed as they are"
    return None if _words(source, file) else "without text"


def _is_held(holder: Element, source: Element, target: Element, file: XmlWriter) -> bool:
    """Whether a target has something to keep. Some tools fill a new one with its source."""
    words = _words(target, file)
    if not words and all(local_name(inner) in ("mrk", "g") for inner in target.iterdescendants()):
        return False
    return words != _words(source, file) or not states.is_not_started(holder, source)


def _words(element: Element, file: XmlWriter) -> list[str]:
    return read_aloud(pieces_of(element, file)).split()


def _passage(segment: _Segment, file: XmlWriter, of_file: frozenset[str]) -> Passage:
    unit = segment.unit
    declared = {
        syntaxes.PHRASE: states.PHRASE in unit.nsmap.values(),
        syntaxes.HTML: inherited(unit, "datatype") == "html",
    }
    return Passage(
        pieces_of(segment.source, file),
        f"unit {unit.get('id', '')}",
        segment.context,
        syntax=of_file.union(name for name, holds in declared.items() if holds),
    )


def _fill(holder: Element, translated: Sequence[_Translated], file: XmlWriter) -> None:
    """Write one `target`, or some of its segments, and mark them for review."""
    first, target = translated[0][0], holder.find("{*}target")
    markups = {
        segment.source: written(outcome.pieces, file.escaped) for segment, outcome in translated
    }
    recalled = {segment.source: outcome.origin == "memory" for segment, outcome in translated}
    for element, attributes in states.marks_beside_target(holder, recalled):
        file.set(element, attributes)
    attributes = states.marks_of_target(holder, all(recalled.values()))
    last_source = [*holder.iterchildren("{*}source", "{*}seg-source")][-1]
    attributes |= declarations(first.source, holder if target is None else target)
    if first.is_marked and first.target is not None:
        for segment, _ in translated:
            assert segment.target is not None
            file.fill(segment.target, markups[segment.source])
    else:
        markup = (
            _segmented(last_source, markups, file) if first.is_marked else markups[first.source]
        )
        if target is not None:
            file.fill(target, markup)
        else:
            space = next(filter(None, (side.get(XML_SPACE) for side in holder)), None)
            attributes |= {"xml:space": space} if space else {}
            file.insert_after(last_source, new_element(last_source, "target", attributes, markup))
    if target is not None:
        file.set(target, attributes)


def _segmented(sources: Element, markups: dict[Element, str], file: XmlWriter) -> str:
    """What lies between the segments is copied, and a segment without a translation is empty."""
    _, first, last, _ = file.places[sources]
    splices, done = [], 0
    for mark in sources.iterfind(_SEGMENT_MARKS):
        place, (start_tag, end_tag) = file.places[mark], file.tags(mark)
        if place.start >= done:
            markup = start_tag + markups.get(mark, "") + end_tag
            splices.append(Splice(place.start - first, place.end - first, markup))
            done = place.end
    return spliced(file.text[first:last], splices)


def _annotate(unit: Element, translated: Sequence[_Translated], file: XmlWriter) -> None:
    """A segment has one note, if there is something to check or a near match to compare with."""
    is_first_version = local_name(unit) == "trans-unit"
    author = "from" if is_first_version else "category"
    notes = unit.findall("{*}note" if is_first_version else "{*}notes/{*}note")
    ours, added = [note for note in notes if note.get(author) == _AUTHOR], []
    for segment, outcome in translated:
        lines = [*review_notes.reasons_in([outcome]), *review_notes.nearest_in([outcome])]
        is_left = outcome.origin == "untranslated"
        last = "left untranslated" if is_left else review_notes.confidence_in([outcome])
        markup = file.escaped(segment.label + "\n".join([*lines, last]))
        stale = next((note for note in ours if (note.text or "").startswith(segment.label)), None)
        if stale is not None:
            file.fill(stale, markup)
        elif lines or is_left:
            added.append(new_element(unit, "note", {author: _AUTHOR}, markup))
    # In XLIFF 1.2, notes come before a tool's elements. In 2, they come between those and the rest.
    standard = unit.findall(f"{{{etree.QName(unit).namespace or ''}}}*")
    if is_first_version or notes:
        for note in added:
            file.insert_after(standard[-1] if is_first_version else notes[-1], note)
    elif added and local_name(standard[0]) == "notes":
        file.fill(standard[0], "".join(added))
    elif added:
        file.insert_before(standard[0], new_element(unit, "notes", {}, "".join(added)))
