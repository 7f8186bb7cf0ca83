"""The Markdown parser, with rules that keep how each thing within a paragraph was written."""

import re
from collections.abc import Callable

from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.dollarmath.index import math_inline_dollar

from mtadapt.documents.formats import markdown_blocks

SOURCE, CLOSING = "source", "closing"
"""Keys of a token's `meta`: all that it was written as, and what follows a link's text."""
ATTRIBUTES = re.compile(
    r"""\{(?:/\*[^{}]*\*/|-|:[^{}]*| *(?:[.#][\w-]|[\w-]+=)(?>(?:[^{}"]|"[^"\n]*")*))\}"""
)
# By the type of token that each becomes.
_KEPT = {
    "label": re.compile(r"\A\[(?:[ xX]\][ \t]+|![\w-]+\][+-]?[ \t]*\n?)"),
    # A definition, a row or an item such as `b.`, which Pandoc and MkDocs know
    "line": re.compile(r"\n *+(?:(?:[:|]|\(?(?:[a-z#]|[ivx]+)[.)]) +|(?=\|))"),
    "mark": re.compile(r"\[\^[^\[\]\s]+\]"),
    # A role, a wiki's link, a citation, and a link that is its own label and only code
    "word": re.compile(
        r"\{[\w:+-]++\}(`++)[^`]++\1"
        r"|(?:!?\[\[[^\[\]\n]++\]\]|\[-?@[^\[\]]++\]|\[`[^`]++`\](?:\[\])?)(?![(\[])"
    ),
    # An emoji, a mention and keys
    "shorthand": re.compile(
        r"(?<![\w/]):(?:[a-z][\w+-]*+|[+-]1|100):(?!\w)"
        r"|(?<![\w/.+-])@\w(?:[\w/-]*[^\W_])?|(?<![\w+])\+\+[a-z][\w-]*+(?>(?:\+[\w-]++)*)\+\+",
        re.ASCII,
    ),
    "attributes": ATTRIBUTES,
}
_PAIR = re.compile(
    r"(?<![=^])(==|\^\^)(?![\s=^])([^=^]++)(?<!\s)\1(?![=^])|(?<![~^])([~^])([\w+-]+)\3(?![~^])"
)
_TEX = re.compile(r"\\\((?>(?:(?!\\[()]).)+)\\\)|\\\[(?>(?:(?!\\[\[\]]).)+)\\\]", re.DOTALL)
_SIGN_OF_TEX, _SIGN_OF_PROSE = (
    re.compile(r"\\[a-zA-Z]|(?<!\\)[\^_=]"),
    re.compile(r"[^\W\d]{3}|[^\0-Ͽ]"),
)
_PAIRED_TAGS = {"==": "mark", "^^": "ins", "^": "sup", "~": "sub"}
_ADDRESS = re.compile(r"(?<=[a-z])://[^\s<>\[\]`\\]*(?:[^\W_]|/)")
_REFERENCE = re.compile(r"\[[^\[\]]+\]")

_Rule = Callable[[StateInline, bool], bool]


def parser(is_statement: Callable[[str], bool], most_levels: int) -> MarkdownIt:
    """Make a parser that finds only blocks. Its `inline` parses what is in them."""
    options = {"maxNesting": most_levels, "inline_definitions": True}
    markdown = MarkdownIt("commonmark", options).enable(["table", "strikethrough"])
    markdown_blocks.add_to(markdown, is_statement)
    markdown.disable(["inline", "text_join", "footnote_ref"])
    # A link is only read here, so that even one to `file:` is a link.
    markdown.validateLink = lambda url: True  # type: ignore[method-assign]
    rules = markdown.inline.ruler
    rules.at("backticks", _recording(rules_inline.backtick))
    rules.at("link", _recording(rules_inline.link))
    rules.at("image", _recording(rules_inline.image))
    rules.at("escape", _recording(rules_inline.escape))
    rules.at("autolink", _autolink)
    rules.before("newline", "kept", _kept)
    rules.before("escape", "math", _recording(math_inline_dollar(False, False, True)))
    rules.before("escape", "tex", _tex)
    rules.push("brackets", _brackets)
    rules.push("pair", _pair)
    rules.push("address", _address)
    return markdown


def _kept(state: StateInline, silent: bool) -> bool:
    # Within a link's text, brackets that are skipped as one token would count as another link.
    if silent and state.src[state.pos] == "[":
        return False
    for kind, pattern in _KEPT.items():
        if found := pattern.match(state.src, state.pos, state.posMax):
            return _take(state, silent, kind, found.end())
    return False


def _tex(state: StateInline, silent: bool) -> bool:
    """Some editors escape the brackets of prose, which then look like those of a formula."""
    found = _TEX.match(state.src, state.pos, state.posMax)
    if not found or (_SIGN_OF_PROSE.search(found[0]) and not _SIGN_OF_TEX.search(found[0])):
        return False
    return _take(state, silent, "tex", found.end())


def _take(state: StateInline, silent: bool, kind: str, end: int) -> bool:
    if not silent:
        state.push(kind, "", 0).meta[SOURCE] = state.src[state.pos : end]
    state.pos = end
    return True


def _autolink(state: StateInline, silent: bool) -> bool:
    start = state.pos
    if not rules_inline.autolink(state, True):
        return False
    end, state.pos = state.pos, start
    return _take(state, silent, "word", end)


def _brackets(state: StateInline, silent: bool) -> bool:
    """A note `^[text]`, a span `[text]{.class}`, or a link `[text][id]` that a plug-in resolves."""
    start, is_note = state.pos, state.src.startswith("^[", state.pos)
    is_index = state.src[start - 1 : start].isascii() and state.src[start - 1 : start].isalnum()
    if silent or not (is_note or (state.src[start] == "[" and not is_index)):
        return False
    end = state.md.helpers.parseLinkLabel(state, start + is_note)
    if end < 0:
        return False
    if is_note:
        token = state.push("note", "", 0)
        token.content, token.meta[SOURCE] = state.src[start + 2 : end], state.src[start : end + 1]
        state.pos = end + 1
        return True
    if state.src.startswith("][]", end):
        return _take(state, silent, "word", end + len("][]"))
    matches = (each.match(state.src, end + 1, state.posMax) for each in (_REFERENCE, ATTRIBUTES))
    following = next(filter(None, matches), None)
    if not following or following[0].startswith("[^"):
        return False
    state.push("link_open", "a", 1).meta[CLOSING] = state.src[end : following.end()]
    _tokenise(state, start + 1, end, following.end())
    state.push("link_close", "a", -1)
    return True


def _pair(state: StateInline, silent: bool) -> bool:
    found = _PAIR.match(state.src, state.pos, state.posMax)
    if silent or not found:
        return False
    marker = found[1] or found[3]
    state.push("pair_open", _PAIRED_TAGS[marker], 1).markup = marker
    _tokenise(state, *found.span(2 if found[1] else 4), found.end())
    state.push("pair_close", _PAIRED_TAGS[marker], -1).markup = marker
    return True


def _address(state: StateInline, silent: bool) -> bool:
    """Nothing within a bare address is markup."""
    found = _ADDRESS.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    if not silent:
        state.pending += found[0]
    state.pos = found.end()
    return True


def _tokenise(state: StateInline, start: int, end: int, after: int) -> None:
    outer, state.pos, state.posMax = state.posMax, start, end
    state.md.inline.tokenize(state)
    state.pos, state.posMax = after, outer


def _recording(rule: _Rule) -> _Rule:
    """markdown-it keeps what a link means, but not how it was written."""

    def recorded(state: StateInline, silent: bool) -> bool:
        start, count = state.pos, len(state.tokens)
        if not rule(state, silent):
            return False
        token = next((new for new in state.tokens[count:] if new.type != "text"), None)
        if token is not None:
            _record(token, state, start)
        return True

    return recorded


def _record(token: Token, state: StateInline, start: int) -> None:
    token.meta[SOURCE] = state.src[start : state.pos]
    if token.type in ("link_open", "image"):
        start = state.src.index("[", start)
        end = state.md.helpers.parseLinkLabel(state, start)
        closing = state.src[end : state.pos]
        # A link that is its own label needs the label once its text changes.
        is_label = closing in ("]", "][]")
        token.meta[CLOSING] = f"]{state.src[start:end]}]" if is_label else closing
