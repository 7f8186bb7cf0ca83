"""Checking one segment's translation against its source, whoever made it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mtadapt.documents.checks.format_strings import format_fault, formats_among, line_end_fault
from mtadapt.documents.checks.message_format import has_choices
from mtadapt.documents.syntax import names
from mtadapt.translator.flags import Fault
from mtadapt.translator.markup.inline import Code, Passage, Piece, Role

_OBJECT = "\ufffc"
_WORD = re.compile(r"[^\W_]{2}")
_TAG = re.compile(r"<(?P<closes>/?)(?P<name>[A-Za-z][\w:.-]*+|\d{1,3})(?:\s[^<>]*+|/)?>")
_ENTITY = re.compile(r"&(?:[A-Za-z][A-Za-z0-9]*+|#\d++|#[xX][0-9A-Fa-f]++);")
_IS_MARKUP = frozenset({names.HTML, "kde-kuit-format"})
# Only what is a placeholder in any program. A number may be added to it, as in `%2$s`.
_PRINTF = re.compile(r"%%|(?<!\d)%(?:\d++\$)?(\(\w++\))?[-#0]?[\d.*]*+(?:hh|ll|[hlz])?([sdiu])")
_BRACES = re.compile(r"\{\w{1,40}\}")
# In a label, as `_Open`, `Save &as` or `Pre_ferences`. In `max_size`, it is part of a name.
_ACCESS_KEYS = {
    "_": re.compile(r"(?<![\w<=/.$%{-])(?:_|[A-Z][a-z]*_(?![A-Z]))[^\W_]++(?![_=>}])|\(_\w\)"),
    "&": re.compile(r"(?<![\w&])(?:[A-Z]?[a-z]*)&[^\W_]"),
}
_LONGEST_LABEL = 80


class Finding(NamedTuple):
    fault: Fault
    breaks: bool
    """Whether the file, or the program that reads it, could not take the translation."""


def findings_in(passage: Passage, translation: Sequence[Piece]) -> list[Finding]:
    """Check a translation's codes, placeholders, tags and access key by the passage's syntax."""
    source, text = _as_text(passage.pieces), _as_text(translation)
    if _says_nothing(source, text):
        # A line of text may be scored, and its source would earn what the model did not.
        return [Finding(Fault("empty", ""), breaks=not passage.is_plain_text)]
    breaking = [_code_fault(passage.pieces, translation, may_repeat=has_choices(source))]
    doubtful = []
    if names.LITERAL not in passage.syntax:
        breaking += _format_faults(passage, source, text)
        doubtful.append(_placeholder_fault(passage, source, text))
    if passage.syntax.isdisjoint((names.LITERAL, names.PROSE)):
        breaking.append(_tag_fault(source, text, not passage.syntax.isdisjoint(_IS_MARKUP)))
        doubtful.append(_access_key_fault(source, text))
    if names.PROSE not in passage.syntax:
        breaking.append(line_end_fault(source, text))
    details = dict.fromkeys(filter(None, [*breaking, *doubtful]))
    return [Finding(Fault("markup", detail), detail in breaking) for detail in details]


def fault_of_a_correction(passage: Passage, translation: str, is_message: bool) -> str | None:
    """Say how a person's translation breaks its source's placeholders or tags, if it does.

    Only a gettext message says what its placeholders are, and must keep the line ends around it.
    """
    source = _as_text(passage.pieces)
    if not is_message:
        source, translation = source.strip(), translation.strip()
    faults = [*_format_faults(passage, source, translation)]
    faults.append(_tag_fault(source, translation, not passage.syntax.isdisjoint(_IS_MARKUP)))
    if is_message:
        faults.append(line_end_fault(source, translation))
    # A form for one count need not show that count.
    if not passage.plural:
        faults.append(_placeholder_fault(passage, source, translation))
    is_unsaid = not any(flag.endswith("-format") for flag in passage.syntax)
    if is_unsaid and not passage.plural:
        added = _placeholders(translation) - _placeholders(source)
        if added and not has_choices(source):
            faults.append(f"{next(iter(added))} is not in the source")
        if _is_printf(source) and "%" in _PRINTF.sub("", translation):
            faults.append("a bare % would be read as a placeholder, so write %%")
        if _printf_only(source) and not added:
            faults.append(format_fault("c", _printf_only(source), _printf_only(translation)))
    return next(filter(None, faults), None)


def _is_printf(text: str) -> bool:
    """Whether it has a directive, and no percent sign that printf would stumble on."""
    return any(found[2] for found in _PRINTF.finditer(text)) and "%" not in _PRINTF.sub("", text)


def _printf_only(text: str) -> str:
    """The directives that take their arguments by position."""
    return " ".join(found[0] for found in _PRINTF.finditer(text) if found[2] and not found[1])


def _as_text(pieces: Sequence[Piece]) -> str:
    return "".join(p if isinstance(p, str) else p.text if p.is_text else _OBJECT for p in pieces)


def _says_nothing(source: str, text: str) -> bool:
    """A sign may stand for a letter, as `©` for `(C)`, but not for a word."""
    if _WORD.search(source):
        return not any(map(str.isalnum, text))
    return bool(source.strip()) and not text.strip()


def _code_fault(
    source: Sequence[Piece], translation: Sequence[Piece], may_repeat: bool
) -> str | None:
    """A language with more plural forms repeats the codes of a form."""
    before, after = _codes(source), _codes(translation)
    if set(before) != set(after) or (len(before) != len(after) and not may_repeat):
        return "a tag was lost or repeated"
    pairs = _closers(before)
    closing, waiting = set(pairs.values()), []
    for code in after:
        if code in pairs:
            waiting.append(pairs[code])
        elif code in closing and (not waiting or waiting.pop() is not code):
            return "its tags overlap"
    return None


def _codes(pieces: Sequence[Piece]) -> list[Code]:
    return [p for p in pieces if isinstance(p, Code) and not p.is_text and p.role is not Role.WRAP]


def _closers(codes: Sequence[Code]) -> dict[Code, Code]:
    """By their opening codes, for the pairs that overlap no other."""
    pairs, still_open = {}, list[Code]()
    for code in codes:
        if code.role is Role.OPENS:
            still_open.append(code)
        elif code.role is Role.CLOSES and still_open and still_open[-1].name == code.name:
            pairs[still_open.pop()] = code
        elif code.role is Role.CLOSES:
            still_open.clear()
    return pairs


def _format_faults(passage: Passage, source: str, text: str) -> Iterator[str | None]:
    """gettext judges every form of a plural by the plural's source."""
    for language in formats_among(passage.syntax):
        if passage.plural:
            yield format_fault(language, passage.plural.plural, text, may_omit=True)
        yield format_fault(language, source, text) if _must_match(passage, language, text) else None
    if has_choices(source):
        yield format_fault("icu-message", source, text)


def _must_match(passage: Passage, language: str, text: str) -> bool:
    """A form for `One file` may show the count, as the plural does."""
    return not passage.plural or bool(format_fault(language, passage.plural.plural, text))


def _placeholder_fault(passage: Passage, source: str, text: str) -> str | None:
    """For a passage that does not say what its placeholders are."""
    if any(flag.endswith("-format") for flag in passage.syntax):
        return None
    lost = _placeholders(source) - _placeholders(text)
    if has_choices(source):
        lost = Counter({spelling: 1 for spelling in lost if spelling not in text})
    return f"{next(iter(lost))} is missing" if lost else None


def _placeholders(text: str) -> Counter[str]:
    directives = (f"%{name}{kind}" for name, kind in _PRINTF.findall(text) if kind)
    return Counter([*(d.replace("%i", "%d") for d in directives), *_BRACES.findall(text)])


def _tag_fault(source: str, text: str, is_markup: bool) -> str | None:
    """Only a tag that is closed is surely one, as `<file>` in a usage message is not."""
    before, after = list(_TAG.finditer(source)), list(_TAG.finditer(text))
    paired = {tag["name"] for tag in before if tag["closes"]}
    if not paired and not is_markup:
        return None
    wanted, given = ([tag for tag in tags if tag["name"] in paired] for tags in (before, after))
    counts = [Counter(f"<{t['closes']}{t['name']}>" for t in tags) for tags in (wanted, given)]
    if has_choices(source):
        counts = [Counter(set(tags)) for tags in counts]
    if counts[0] != counts[1]:
        return f"{next(iter((counts[0] - counts[1]) + (counts[1] - counts[0])))} is lost or added"
    if _are_nested(wanted) and not _are_nested(given):
        return "its tags overlap"
    if {tag["name"] for tag in after} - {tag["name"] for tag in before}:
        return "it has a tag that the source lacks"
    for sign, whole in (("<", _TAG), ("&", _ENTITY)):
        if sign in whole.sub("", text) and sign not in whole.sub("", source):
            return f"a bare {sign} would be read as markup"
    return None


def _are_nested(tags: Sequence[re.Match[str]]) -> bool:
    still_open = []
    for tag in tags:
        if not tag["closes"]:
            still_open.append(tag["name"])
        elif not still_open or still_open.pop() != tag["name"]:
            return False
    return not still_open


def without_access_key(text: str) -> str:
    marker = _marker_in(text)
    return re.sub(rf"{marker}(?=[^\W_])(?!\w+;)", "", text) if marker else text


def _access_key_fault(source: str, text: str) -> str | None:
    marker = _marker_in(source)
    if not marker:
        return None
    keys = len(re.findall(rf"{marker}[^\W_]", _without_escapes(text, marker)))
    if keys == 1:
        return None
    return f"it has {'several access keys' if keys else 'no access key'} ({marker})"


def _marker_in(text: str) -> str | None:
    """The sign before a label's access key."""
    for marker, key in _ACCESS_KEYS.items():
        label = _without_escapes(text, marker)
        if len(label) <= _LONGEST_LABEL and label.count(marker) == 1 and key.search(label):
            return marker
    return None


def _without_escapes(text: str, marker: str) -> str:
    return _ENTITY.sub("", text).replace(marker * 2, "")
