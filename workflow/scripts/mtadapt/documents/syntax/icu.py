"""ICU's plurals and selects, rewritten so that each branch is a whole sentence."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

import regex

from mtadapt.documents.syntax import braces, names
from mtadapt.documents.syntax.scanning import (
    Scan,
    codes_by_offset,
    flattened,
    pieces_between,
)
from mtadapt.languages import standard
from mtadapt.translator.markup.inline import Code, Pieces, merged
from mtadapt.translator.markup.placeholders import Placeholder

_MOST_LEVELS, _MOST_BRANCHES = 8, 64
_COUNTS = (17, *range(1, 200), 0)
"""In the order in which they are tried as examples. A model seldom spells out two digits."""

_HEAD = regex.compile(
    r"\{\s*+(?P<name>[\w.$-]{1,80}+)\s*+,\s*+(?P<kind>plural|selectordinal|select)\s*+,"
    r"(?P<offset>\s*+offset\s*+:\s*+\d{1,9})?"
)
_KEY = regex.compile(r"(?P<space>\s*+)(?P<key>=\d{1,9}|[\w-]{1,80}+)(?P<opens>\s*+\{)")
_END = regex.compile(r"\s*+\}")
_SIGN = regex.compile(r"''|'[{}#][^'{}]{0,200}+[{}]?'|[{}]|#(?<!&#)")
_BETWEEN_SENTENCES = regex.compile(r"(?<=\p{Ll}{3}[.!?])\s++(?!\p{Ll})")
_APOSTROPHE_AT_THE_END = regex.compile(r"'$")


class Branch(NamedTuple):
    """Text without any plural or select in it."""

    pieces: Pieces
    number: int | None = None
    """A count that takes this branch."""


class Branches(NamedTuple):
    parts: Sequence[Branch | str]
    """The strings are syntax."""
    are_sentences: bool


class _Number(NamedTuple):
    """A `#`."""

    name: str
    """Of its plural, or nothing if that has an offset, so that only `#` can spell it."""


class _Option(NamedTuple):
    space: str
    key: str
    opens: str
    content: "list[_Node]"


class _Choice(NamedTuple):
    head: regex.Match
    options: list[_Option]
    end: str


_Node = str | Code | _Number | _Choice


class MalformedError(Exception):
    """The message starts a plural or a select that it does not finish."""


def branches_of(pieces: Pieces, langs: Sequence[str]) -> Branches | None:
    """Parse a message that has a plural or a select, and give it the target's categories."""
    text = flattened(pieces)
    if not _HEAD.search(text):
        return None
    nodes, _ = _Parser(text, codes_by_offset(pieces)).content(0, None, 0)
    can_move = max(_size(nodes), len(nodes)) <= _MOST_BRANCHES and _can_move(nodes)
    return Branches(list(_parts(_moved_in(nodes) if can_move else nodes, langs, None)), can_move)


def read(scan: Scan) -> None:
    """Read a branch, or a message that has only plain arguments."""
    if scan.declares(names.ICU):
        braces.read_quotes(scan)
        scan.escapes |= {"{": "", "}": "", "#": ""}
        if "''" not in scan.source:
            scan.finishes.append(_without_quoting)


def _without_quoting(pieces: Pieces) -> Pieces:
    """In `l'{name}`, the apostrophe would quote the rest. A curly one is text in every dialect."""
    return [
        _APOSTROPHE_AT_THE_END.sub("’", piece)
        if isinstance(piece, str) and (isinstance(after, str) or after.text.startswith(("{", "#")))
        else piece
        for piece, after in zip(pieces, [*pieces[1:], ""], strict=False)
    ]


class _Parser:
    def __init__(self, text: str, codes: Mapping[int, Code]) -> None:
        self._text, self._codes = text, codes

    def content(self, start: int, number: _Number | None, level: int) -> tuple[list[_Node], int]:
        """Read up to the brace that ends a branch, or else to the end."""
        nodes: list[_Node] = []
        position, depth = start, 0
        while sign := _SIGN.search(self._text, position):
            position = sign.end()
            head = None if depth else _HEAD.match(self._text, sign.start())
            if head or (sign[0] == "#" and number and not depth):
                nodes += pieces_between(self._text, self._codes, start, sign.start())
                node, position = self._choice(head, number, level) if head else (number, position)
                nodes += [node] if node else []
                start = position
            elif sign[0] == "}" and not depth and level:
                nodes += pieces_between(self._text, self._codes, start, sign.start())
                return nodes, position
            else:
                depth = max(depth + (sign[0] == "{") - (sign[0] == "}"), 0)
        if level:
            raise MalformedError
        return [*nodes, *pieces_between(self._text, self._codes, start, len(self._text))], position

    def _choice(self, head: regex.Match, number: _Number | None, level: int) -> tuple[_Choice, int]:
        if head["kind"] != "select":
            number = _Number("" if head["offset"] else head["name"])
        options, position = [], head.end()
        while level < _MOST_LEVELS and (key := _KEY.match(self._text, position)):
            content, position = self.content(key.end(), number, level + 1)
            options.append(_Option(key["space"], key["key"], key["opens"], content))
        end = _END.match(self._text, position)
        if not end or not options:
            raise MalformedError
        return _Choice(head, options, end[0]), end.end()


def _size(nodes: Sequence[_Node]) -> int:
    """The number of different texts that the message can show, if it is small."""
    size = 1
    for node in nodes:
        if isinstance(node, _Choice) and size <= _MOST_BRANCHES:
            size *= sum(_size(option.content) for option in node.options)
    return size


def _is_blank(node: _Node) -> bool:
    return isinstance(node, str) and not node.strip()


def _can_move(nodes: Sequence[_Node]) -> bool:
    """What moves into branches must mean the same there. A file's tags may not be copied."""
    choices = [node for node in nodes if isinstance(node, _Choice)]
    if len(choices) > 1 and any(choice.head["offset"] for choice in choices):
        return False
    is_fixed = any(
        isinstance(node, Code) or node == _Number("") or (isinstance(node, str) and "#" in node)
        for node in nodes
    )
    if choices and (is_fixed or (len(choices) > 1 and any(map(_has_codes, choices)))):
        return False
    return all(_can_move(option.content) for c in choices for option in c.options)


def _has_codes(node: _Node) -> bool:
    if isinstance(node, _Choice):
        return any(_has_codes(inner) for option in node.options for inner in option.content)
    return isinstance(node, Code)


def _moved_in(nodes: Sequence[_Node]) -> list[_Node]:
    """With the sentence around each plural or select inside every one of its branches."""
    at = next((n for n, node in enumerate(nodes) if isinstance(node, _Choice)), None)
    if at is None:
        return list(nodes)
    for number, node in enumerate(nodes):
        if isinstance(node, str) and (gap := _BETWEEN_SENTENCES.search(node)):
            head, tail = node[: gap.start()], node[gap.end() :]
            if number < at:
                *_, gap = _BETWEEN_SENTENCES.finditer(node)
                kept, tail = node[: gap.end()], node[gap.end() :]
                return [*nodes[:number], kept, *_moved_in([tail, *nodes[number + 1 :]])]
            first, rest = [*nodes[:number], head], [tail, *nodes[number + 1 :]]
            return [*_moved_in(first), gap[0], *_moved_in(rest)]
    choice = nodes[at]
    assert isinstance(choice, _Choice)
    before, after = (
        [f"{{{node.name}, number}}" if isinstance(node, _Number) else node for node in side]
        for side in (nodes[:at], nodes[at + 1 :])
    )
    stays = all(map(_is_blank, before + after))
    options = [
        o._replace(content=_moved_in(o.content if stays else [*before, *o.content, *after]))
        for o in choice.options
    ]
    moved = choice._replace(options=options)
    return [*before, moved, *after] if stays else [moved]


def _parts(
    nodes: Sequence[_Node], langs: Sequence[str], count: int | None
) -> Iterator[Branch | str]:
    pieces: Pieces = []
    for node in nodes:
        if isinstance(node, _Number):
            pieces.append(Placeholder(text="#", is_text=True, is_number=True, count=count))
        elif isinstance(node, _Choice):
            yield from (Branch(merged(pieces), count), node.head[0])
            pieces = []
            for option, example in _options(node, langs):
                yield option.space + option.key + option.opens
                yield from _parts(option.content, langs, count if example is None else example)
                yield "}"
            yield node.end
        else:
            pieces.append(node)
    yield Branch(merged(pieces), count)


def _options(choice: _Choice, langs: Sequence[str]) -> Iterator[tuple[_Option, int | None]]:
    """Those that the target needs, each with a count that takes it. A new one copies `other`."""
    other = next((option for option in choice.options if option.key == "other"), None)
    of_source, counts = (_counts(lang, choice.head["kind"]) for lang in langs)
    if not other or not counts:
        yield from ((option, None) for option in choice.options)
        return
    options = list(choice.options)
    keys = {option.key for option in options}
    for number, option in enumerate(options):
        # Russian's `one` is for 21 too, which `One file` would not show.
        is_for_more = option.key == "one" and max(counts.get("one", [0])) > 1 and "=1" not in keys
        if is_for_more and _shows_number(other) and not _shows_number(option):
            options[number], keys = option._replace(key="=1"), keys - {"one"} | {"=1"}
    left = {key: [n for n in ns if f"={n}" not in keys] for key, ns in counts.items()}
    # An author who could have written a branch for 1, and did not, wants none.
    new = [
        other._replace(key=key, space=other.space or " ")
        for key in left
        if key not in keys and left[key] and (key not in of_source or max(left[key]) > 1)
    ]
    at = options.index(other)
    for option in [*options[:at], *new, *options[at:]]:
        if option.key.startswith("="):
            yield option, int(option.key[1:])
        elif option.key in counts or option is other or any(map(_has_codes, option.content)):
            yield option, next(iter(left.get(option.key, ())), None)


def _shows_number(option: _Option) -> bool:
    """As `#`, or in an argument, or in a tag of the file's."""
    return any(not isinstance(node, str) or "{" in node for node in option.content)


@cache
def _counts(lang: str, kind: str) -> dict[str, list[int]]:
    """The small whole numbers of each of Unicode's plural categories for the language."""
    # Few messages need its data.
    from babel import Locale, UnknownLocaleError  # noqa: PLC0415

    if kind == "select":
        return {}
    try:
        locale = Locale.parse(standard(lang))
    except (UnknownLocaleError, ValueError):
        return {}
    rule = locale.plural_form if kind == "plural" else locale.ordinal_form
    categories = ("zero", "one", "two", "few", "many", "other")
    counts = {key: [n for n in _COUNTS if rule(n) == key] for key in categories}
    return {key: numbers for key, numbers in counts.items() if numbers}
