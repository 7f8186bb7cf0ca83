"""The blocks that documentation tools add to Markdown: `:::` containers and `!!!` admonitions.

Their keywords stay as they are. Their titles and their bodies are text.
"""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock

_FENCE = re.compile(r":{3,}|/{3,}(?= |$)")
# As in `::: tip Title`, `:::tip[Title]` and `/// tip | Title`.
_FENCE_TITLE = re.compile(r"[:/]+ *[\w-]+(?:\[(.+)\]| +(?:\| +)?([^{}=|]+)$)")
# MyST's options follow its fence, and some of its directives hold no prose.
_OPTION = re.compile(r":[\w-]+:(?: |$)")
_OF_CODE = re.compile(r"(:+) *\{(?:code|code-block|code-cell|eval-rst|math|mermaid|raw|toctree)\}")
_ADMONITION = re.compile(r'(?:!!!|\?\?\?\+?) *[\w-]+(?: +[\w-]+)* *(?:"(.*)")?$|===[+!]* +"(.*)"$')
_INDENT = 4


def add_to(markdown: MarkdownIt) -> None:
    interrupted = ["paragraph", "reference", "blockquote", "list"]
    markdown.block.ruler.before("table", "container", _fence, {"alt": interrupted})
    markdown.block.ruler.before("table", "admonition", _admonition, {"alt": interrupted})


def _fence(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Each fence is a block by itself, so it matters not which one closes which."""
    line = _line(state, start)
    if state.is_code_block(start) or not _FENCE.match(line):
        return False
    if silent:
        return True
    _push_title(state, start, _FENCE_TITLE.match(line))
    following = range(start + 1, end)
    if code := _OF_CODE.match(line):
        state.line = next((n + 1 for n in following if _line(state, n) == code[1]), end)
    else:
        state.line = next((n for n in following if not _OPTION.match(_line(state, n))), end)
    return True


def _admonition(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Its body is indented, and would otherwise be taken for code."""
    opening = _ADMONITION.match(_line(state, start))
    if state.is_code_block(start) or not opening:
        return False
    if silent:
        return True
    indent = state.sCount[start] + _INDENT
    outside = (n for n in range(start + 1, end) if _line(state, n) and state.sCount[n] < indent)
    last, outer = next(outside, end), (state.blkIndent, state.lineMax)
    state.push("admonition_open", "div", 1)
    _push_title(state, start, opening)
    state.blkIndent, state.lineMax = indent, last
    state.md.block.tokenize(state, start + 1, last)
    state.blkIndent, state.lineMax = outer
    state.push("admonition_close", "div", -1)
    state.line = last
    return True


def _line(state: StateBlock, number: int) -> str:
    return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]].rstrip()


def _push_title(state: StateBlock, number: int, opening: re.Match[str] | None) -> None:
    if opening and (title := opening[1] or opening[2]):
        token = state.push("inline", "", 0)
        token.content, token.map, token.children = title, [number, number + 1], []
