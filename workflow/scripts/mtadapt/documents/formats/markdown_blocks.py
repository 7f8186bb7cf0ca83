"""The blocks that MkDocs, Docusaurus, MyST, Hugo and Pandoc add to Markdown.

Their keywords stay as they are. Their titles and their bodies are text. The plug-ins for these
blocks take a colon fence for code, know no tabs, and end an admonition at two blank lines.
"""

import re
from collections.abc import Callable
from functools import partial

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote import footnote_plugin

from mtadapt.documents.formats.html_scopes import CODE, FORMULA
from mtadapt.documents.formats.templates import HOLDS_TEXT, MASK

KEPT, TITLE = "kept", "title"
"""Types of token. A kept block's `info` says why, and a title's what it may not hold."""
OF_MDX = "in imports and exports"
_FENCE = re.compile(r":{3,}|/{3,}(?= |$)")
_OF_PROSE = (
    "admonition|attention|caution|danger|dropdown|error|hint|important|margin|note|seealso|"
    "sidebar|tab-item|tab-set|tip|topic|warning|card|grid-item-card"
)
_DIRECTIVE = re.compile(rf"(`{{3,}}|~{{3,}}) *\{{(?:{_OF_PROSE})\}}(?: +([^`]+))?$")
# As in `::: tip Title`, `:::tip[Title]`, `/// tip | Title` and `:::{tip} Title`.
_FENCE_TITLE = re.compile(
    r"[:/]++ *+(?!html )(?:[\w-]++(?:\[(?P<bracketed>.+)\]| ++(?:\| +)?([^{}=|]+)$)"
    rf"|\{{(?:{_OF_PROSE})\}} +(.+))"
)
# MyST's options follow its fence, and some of its directives hold no prose.
_OPTION = re.compile(r":[\w-]+:(?: |$)")
_OF_CODE = re.compile(r"(:+) *\{(?:code|code-block|code-cell|eval-rst|math|mermaid|raw|toctree)\}")
_MKDOCSTRINGS_OPTION = re.compile(r"(?:options|handler|rendering|selection):")
_ADMONITION = re.compile(
    r"(?:!!!|\?\?\?\+?) *+[\w-]++"
    r'(?:(?>(?: ++[a-z][\w-]*+)*)$|(?>(?: ++[\w-]++)*) *+"(.*)"$| ++(.+))'
    r'|===[+!]* +"(.*)"$'
)
_INDENT = 4
_FORMULA = re.compile(r"\$\$|\\\[$|\\begin(\{[\w*]+\})")
# A table of contents, a snippet, a MyST target or break, and a block's attributes
_KEPT_LINE = re.compile(
    r"(?:\[\[?_?(?:TOC|toc)_?\]\]?|-+8<-+.*|\{!.*!\}|\([\w:./ -]+\)=|\+\+\+|\{(?::| *[.#]).*\})$"
)
_ABBREVIATION = re.compile(r"\*\[[^\]]+\] ?: *(.*)")
_KEPT_PARAGRAPHS = {
    re.compile(r"""import .*['"];?$|import \{$|export (?:const|default|function) """): OF_MDX,
    re.compile(r"\+[-=:]{3}[-=:+]*\+$"): "in grid tables",
    re.compile(r"% "): "in comments",
}
# A component of MDX, or an element whose content is Markdown
_CONTAINER = re.compile(r"</?[A-Z][a-z]\w*+(?![:@.+-])|<\w+\s(?:[^<>]*\s)?markdown\b")
_WHOLE_TAG = re.compile(r"<(?>(?:=>|[^<>])*)>")
_MOST_LINES_OF_A_TAG = 50

_Rule = Callable[[StateBlock, int, int, bool], bool]


def add_to(markdown: MarkdownIt, is_statement: Callable[[str], bool] = lambda _: False) -> None:
    """`is_statement` tells a line of template tags, which no paragraph runs across."""
    markdown.use(deflist_plugin).use(footnote_plugin, inline=False, move_to_end=False)
    rules: dict[str, _Rule] = {
        "colon_fence": _fence,
        "directive": _directive,
        "admonition": _admonition,
        "formula": _formula,
        "kept_line": partial(_kept_line, is_statement),
        "container": _container,
    }
    interrupted = ["paragraph", "reference", "blockquote", "list"]
    for name, rule in rules.items():
        markdown.block.ruler.before("fence", name, _unless_code(rule), {"alt": interrupted})
    markdown.block.ruler.before("paragraph", "kept_paragraph", _kept_paragraph)


def _unless_code(rule: _Rule) -> _Rule:
    def guarded(state: StateBlock, start: int, end: int, silent: bool) -> bool:
        return not state.is_code_block(start) and rule(state, start, end, silent)

    return guarded


def _fence(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Each fence is a block by itself, so it matters not which one closes which."""
    line = _line(state, start)
    if silent or not _FENCE.match(line):
        return bool(_FENCE.match(line))
    if code := _OF_CODE.match(line):
        return _keep(state, start, min(_line_of(state, code[1], start, end) + 1, end), CODE)
    if start + 1 < end and _MKDOCSTRINGS_OPTION.match(_line(state, start + 1)):
        return _keep(state, start, _end_of_indented(state, start, end, 1))
    if title := _FENCE_TITLE.match(line):
        _push_title(state, start, title, "[]" if title["bracketed"] else "{}=|")
    reason = "in attributes" if HOLDS_TEXT.search(line) else ""
    return _keep(state, start, _end_of_options(state, start, end), reason)


def _directive(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """MyST writes a note as a fence of code."""
    opening = _DIRECTIVE.match(_line(state, start))
    if silent or not opening:
        return bool(opening)
    last = _line_of(state, opening[1], start, end)
    _push_title(state, start, opening, "`")
    _push_body(state, _end_of_options(state, start, last), last, state.blkIndent)
    state.line = min(last + 1, end)
    return True


def _admonition(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Its body is indented, and would otherwise be taken for code."""
    opening = _ADMONITION.match(_line(state, start))
    if silent or not opening:
        return bool(opening)
    last = _end_of_indented(state, start, end, _INDENT)
    _push_title(state, start, opening, '"')
    _push_body(state, start + 1, last, state.sCount[start] + _INDENT)
    state.line = last
    return True


def _formula(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    line = _line(state, start)
    opening = _FORMULA.match(line)
    if not opening:
        return False
    closing = rf"\end{opening[1]}" if opening[1] else opening[0].replace("[", "]")
    last, rest = start, line[opening.end() :]
    while closing not in rest:
        last += 1
        rest = _line(state, last) if last < end else ""
        # A `$$` under a line of text may as well close a formula that began in that line.
        if last == end or (silent and not rest) or (opening[0] in rest and closing not in rest):
            return False
    if not re.fullmatch(r" *+(?:\([^()]*\)|\{[^{}]*\}|[.,])?", rest.partition(closing)[2]):
        return False
    return silent or _keep(state, start, last + 1, FORMULA)


def _kept_line(
    is_statement: Callable[[str], bool], state: StateBlock, start: int, _: int, silent: bool
) -> bool:
    line = _line(state, start)
    abbreviation = _ABBREVIATION.match(line)
    if not (abbreviation or _KEPT_LINE.match(line) or (MASK.match(line) and is_statement(line))):
        return False
    if abbreviation and not silent:
        _push_title(state, start, abbreviation, "")
    return silent or _keep(state, start, start + 1)


def _container(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Its tag is a block by itself, so that the lines under it are read as Markdown."""
    if not _CONTAINER.match(_line(state, start)):
        return False
    tag = ""
    for number in range(start, min(end, start + _MOST_LINES_OF_A_TAG)):
        tag += _line(state, number)
        if _WHOLE_TAG.fullmatch(tag):
            break
    else:
        return False
    if not silent:
        token = state.push("html_block", "", 0)
        token.content = state.getLines(start, number + 1, state.blkIndent, True)
        token.map, state.line = [start, number + 1], number + 1
    return True


def _kept_paragraph(state: StateBlock, start: int, end: int, _: bool) -> bool:
    for opening, reason in _KEPT_PARAGRAPHS.items():
        if opening.match(_line(state, start)):
            last = next((n for n in range(start + 1, end) if state.isEmpty(n)), end)
            return _keep(state, start, last, reason)
    return False


def _line(state: StateBlock, number: int) -> str:
    return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]].rstrip()


def _line_of(state: StateBlock, fence: str, start: int, end: int) -> int:
    return next((n for n in range(start + 1, end) if _line(state, n) == fence), end)


def _end_of_options(state: StateBlock, start: int, end: int) -> int:
    return next((n for n in range(start + 1, end) if not _OPTION.match(_line(state, n))), end)


def _end_of_indented(state: StateBlock, start: int, end: int, by: int) -> int:
    indent, following = state.sCount[start] + by, range(start + 1, end)
    return next((n for n in following if not state.isEmpty(n) and state.sCount[n] < indent), end)


def _keep(state: StateBlock, start: int, end: int, reason: str = "") -> bool:
    token = state.push(KEPT, "", 0)
    token.map, token.info, state.line = [start, end], reason, end
    return True


def _push_body(state: StateBlock, start: int, end: int, indent: int) -> None:
    outer = state.blkIndent, state.lineMax
    state.push("admonition_open", "div", 1).map = [start - 1, end]
    state.blkIndent, state.lineMax = indent, end
    state.md.block.tokenize(state, start, end)
    state.blkIndent, state.lineMax = outer
    state.push("admonition_close", "div", -1)


def _push_title(state: StateBlock, number: int, opening: re.Match[str], reserved: str) -> None:
    title = opening[opening.lastindex] if opening.lastindex else ""
    if any(map(str.isalpha, title)):
        token = state.push(TITLE, "", 0)
        token.content, token.map, token.info = title, [number, number + 1], reserved
