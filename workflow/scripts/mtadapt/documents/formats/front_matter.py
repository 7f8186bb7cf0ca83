"""The settings that open a Markdown page, in YAML or TOML. Those that readers see are text."""

import json
import re
import tomllib
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import yaml

from mtadapt.documents.formats.html_scopes import language_in
from mtadapt.documents.formats.slots import Change, Slot, has_words
from mtadapt.documents.formats.templates import Page
from mtadapt.errors import UserError
from mtadapt.formats.splicing import Splice
from mtadapt.languages import as_tag
from mtadapt.translator.markup.inline import Pieces, merged, written

_FRONT_MATTER = re.compile(
    r"""\ufeff?(?:(---|\+\+\+) *\r?\n(?=(?>(?:\s*+#.*+\n)*)\s*+(?:[\w"'$][^\n:=]*+[:=]|\[\w))"""
    r"((?s:.*?)\n)(?:\1|\.\.\.) *(?:\r?\n|\Z))?"
)
_READ = ("title", "subtitle", "linktitle", "sidebar_label", "description", "summary", "excerpt")
_TOML_STRING = re.compile(
    r"^ *(?:\[|(\w+) *= *"
    r"""((["'])\3\3(?s:.*?)\3\3\3|"(?>(?:\\.|[^"\\\n])*)"|'[^'\n]*+'))""",
    re.MULTILINE,
)


class _Value(NamedTuple):
    key: str
    """Empty for one that is nested."""
    text: str
    start: int
    end: int


class FrontMatter:
    def __init__(self, page: Page) -> None:
        found = _FRONT_MATTER.match(page.text)
        assert found
        self._page, self._text, self._start = page, found[2] or "", found.start(2)
        self.end, self.is_toml = found.end(), found[1] == "+++"

    def changes(self) -> Iterator[Change]:
        page = self._page
        for key, text, start, end in self._of_toml() if self.is_toml else self._of_yaml():
            span = self._start + start, self._start + end
            pieces = merged(page.pieces(" ".join(text.split())))
            if key.lower() in _READ:
                spell = partial(_spelt, not self.is_toml and self._text[start] not in "\"'")
                yield Slot(*span, pieces, page.line_at(span[0]), spell)
            elif key == "lang" and language_in(text):
                page.document.require_language(text, 0)
                yield Splice(*span, json.dumps(as_tag(page.document.langs[1])))
            elif has_words(pieces) and " " in text.strip():
                page.document.skip("in the front matter")

    def _of_yaml(self) -> Iterator[_Value]:
        depth, key = 0, None
        try:
            for event in yaml.parse(self._text):
                depth += isinstance(event, yaml.CollectionStartEvent)
                depth -= isinstance(event, yaml.CollectionEndEvent)
                if isinstance(event, yaml.ScalarEvent):
                    if depth == 1 and key is None:
                        key = event.value
                        continue
                    yield self._scalar(event, key if depth == 1 and key else "")
                if depth == 1:
                    key = None
        except yaml.MarkedYAMLError as error:
            mark = error.problem_mark
            raise self._malformed(mark.index if mark else 0, error.problem) from error
        except yaml.reader.ReaderError as error:
            raise self._malformed(error.position, error.reason) from error

    def _scalar(self, event: yaml.ScalarEvent, key: str) -> _Value:
        assert event.start_mark and event.end_mark
        start, end = event.start_mark.index, event.end_mark.index
        is_plain = not event.anchor and not event.tag and start < end
        end = start + len(self._text[start:end].rstrip())
        return _Value(key if is_plain else "", event.value, start, end)

    def _of_toml(self) -> Iterator[_Value]:
        is_nested = False
        for found in _TOML_STRING.finditer(self._text):
            is_nested = is_nested or not found[1]
            if found[1]:
                try:
                    text = tomllib.loads(f"value = {found[2]}")["value"]
                except tomllib.TOMLDecodeError as error:
                    raise self._malformed(found.start(), "a string cannot be read") from error
                yield _Value("" if is_nested else found[1], text, *found.span(2))

    def _malformed(self, offset: int, problem: str | None) -> UserError:
        return UserError(
            f"{self._page.document.name}, line {self._page.line_at(self._start + offset)}: the "
            f"front matter is malformed ({problem}). Repair it, or put the value in quotes."
        )


def _spelt(may_be_bare: bool, pieces: Pieces) -> str:
    text = written(pieces).strip()
    is_safe = re.fullmatch(r"[^\W\d_][\w '’,.()?!-]*", text) and yaml.safe_load(text) == text
    if may_be_bare and is_safe:
        return text
    # JSON's strings are YAML's and TOML's too, but for these control characters.
    return json.dumps(re.sub("[\x7f-\x9f\ufffe\uffff]", " ", text), ensure_ascii=False)
