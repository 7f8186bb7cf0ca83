"""Cutting a translation out of what a language model says around it.

A rule holds back wherever the source has what it would cut, such as a label, quotes or brackets.
"""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from mtadapt.encoding.prompts.prompter import with_markers_whole
from mtadapt.languages import name_in_english

_THOUGHTS = re.compile(r"\A\s*<think>.*?(?:</think>|\Z)", re.DOTALL)
_FENCE = re.compile(r"^```\w*$", re.MULTILINE)
_OF_TRANSLATING = r"translat|tradu[ckz]|übersetz|перевод|翻译|译文|翻訳"
_SPEAKS_OF_TRANSLATING = re.compile(_OF_TRANSLATING, re.IGNORECASE)
_COURTESY = re.compile(r"(?:sure|certainly|of course|okay)(?: thing)?[.!]", re.IGNORECASE)
_COLON = re.compile("[:：]")
_NOTE = r"[(*_\[]*(?:note|explanation|alternatively|literally|translator's note)\b"
_NOTE_AT_THE_END = re.compile(rf"\s*\({_NOTE}[^()]*\)$", re.IGNORECASE)
_WRAPPERS = ("**", "**"), ('"', '"'), ("“", "”"), ("«", "»"), ("„", "“"), ("「", "」"), ("`", "`")
_OPENERS = (*(opener for opener, _ in _WRAPPERS), "'", "‘", "『", "»", "”")


class Kept(NamedTuple):
    text: str
    has_chatter_after: bool
    """If so, the translation is whole, even if the answer was cut off."""


def translation_in(answer: str, source: str, langs: Sequence[str]) -> Kept:
    """Keep the answer's first paragraph, without any thoughts, preamble, label, quotes or note."""
    names = "|".join(re.escape(name_in_english(lang)) for lang in langs)
    said = _FENCE.sub("", with_markers_whole(_THOUGHTS.sub("", answer)))
    lines = [line.strip() for line in said.strip().splitlines()] or [""]
    while any(lines[1:]) and _is_preamble(lines[0], source, names):
        del lines[0]
    ends_it = re.compile(rf"$|{_NOTE}|\W*(?:{names})\W*[:：]", re.IGNORECASE)
    paragraph = [lines[0], *takewhile(lambda line: not ends_it.match(line), lines[1:])]
    text = _unlabelled(" ".join(paragraph), source, names)
    if not source.endswith((")", "）")):
        text = _NOTE_AT_THE_END.sub("", text)
    return Kept(_unwrapped(text, source), len(paragraph) < len(lines))


def _is_preamble(line: str, source: str, names: str) -> bool:
    if not line or (_COURTESY.fullmatch(line) and len(source) > 2 * len(line)):
        return True
    # A model may first repeat what it was asked.
    if re.fullmatch(rf"(?:{names}): {re.escape(source)}", line):
        return True
    if not line.rstrip("* ").endswith((":", "：")):
        return False
    if source.endswith((":", "：")):
        return _is_label(line, names) and not _SPEAKS_OF_TRANSLATING.search(source)
    return not _COLON.search(source) or _is_label(line, names)


def _is_label(text: str, names: str) -> bool:
    is_a_name = re.fullmatch(rf"\W*(?:in )?(?:{names})\W*", text, re.IGNORECASE)
    return bool(is_a_name or _SPEAKS_OF_TRANSLATING.search(text))


def _unlabelled(text: str, source: str, names: str) -> str:
    """As in `French: …`, `Here is the translation: …` and `"…" translates to "…"`."""
    if _SPEAKS_OF_TRANSLATING.search(source):
        named = re.match(rf"(?:{names}): ", text)
        return text[named.end() :] if named and not _COLON.search(source) else text
    quoted = rf"[^\"“]*[\"“]{re.escape(source)}[\"”][\w\s,:]+[\"“](.+)[\"”]\.?"
    if told := re.fullmatch(quoted, text):
        return told[1]
    label, *rest = _COLON.split(text, maxsplit=1)
    has_a_colon_more = len(_COLON.findall(text)) > len(_COLON.findall(source))
    if has_a_colon_more and _is_label(label, names):
        return rest[0].removeprefix("**" if label.count("**") % 2 else "").strip()
    return text


def _unwrapped(text: str, source: str) -> str:
    if source.startswith(_OPENERS):
        return text
    for opener, closer in _WRAPPERS:
        inner = text.removeprefix(opener).removesuffix(closer)
        if len(inner) == len(text) - len(opener + closer) and closer not in inner:
            text = inner.strip()
    return text
