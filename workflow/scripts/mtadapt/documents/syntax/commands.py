"""What a user types: command lines, usage synopses, and the terms that help text explains."""

from collections.abc import Iterator
from enum import IntEnum

import regex

from mtadapt.documents.syntax.scanning import A_BREAK, MASKS, WORD, Claim, Scan

PROGRAMS = (
    "git|gpg|sudo|apt|apt-get|dpkg|dnf|pip|npm|docker|kubectl|systemctl|ssh|curl|wget|chmod|chown"
    "|mkdir|rm|cd|ls|psql|python3"
)
"""Common ones whose names are no words, so that a command needs no option to be known."""
_MOST_CHARACTERS, _MOST_NAMES = 300, 3

_GROUP = r"\[(?:[^\[\]]++|(?&group))*+\]|<[^<>]*+>|\((?=[^()]*\|)(?:[^()]++|(?&group))*+\)"
_TOKEN = regex.compile(rf"(?:(?P<group>{_GROUP})|\S)++")
_NAME = regex.compile(rf"[a-z{WORD}][a-z0-9_.+{WORD}-]*(?<!\.)|[./~]\S*/\S+|\./\S+")
_WORD = regex.compile(r"[(\"']?\p{L}[\p{Ll}'’-]*[)\"']?[.,;:!?]*")
_OPTION = regex.compile(rf"--?[A-Za-z{WORD}]\S*")
_ARGUMENT = regex.compile(r"<[a-z][^<>]*>\S*")
_OPTIONAL = regex.compile(
    r"[\[(]+(?:--?[A-Za-z]|<[a-z]|\+?[A-Z]{3,}\]\.\.\.|options?\]|OPTION|\w+\|\w+\|)"
)
_VARIABLE = regex.compile(r"(?<![\w-])[A-Z][A-Z\d_]++(?![\w-])")
_PROGRAM = regex.compile(PROGRAMS)

_LINE = regex.compile(
    r"^(?P<indent>[ \t]*+)(?:(?P<label>\p{L}{2,12}) ?: ++)?(?P<rest>[^\r\n]*)", regex.MULTILINE
)
_USAGE = {"usage", "syntax", "synopsis"}
_SETTING = regex.compile(r"\[[a-z][\w.-]*\]|[a-z][\w.]* = \S+")
_KEY_AND_VALUE = regex.compile(r"[a-z_]+(?::\w+)+")
_QUOTED = regex.compile(
    r"(?<!\w)(?:\"([^\"\n]++)\"|['`]([^'`\n]++)'|“([^“”\n]++)”|‘([^‘’\n]++)’)(?!\w)"
)
_GAP = regex.compile(r"(?<=\S)(?<![^.][.!?:])(?: {2,}+|[ ]*+\t[ \t]*+)(?=[^\s-]|-\S+ \p{Ll})")
_KEY = regex.compile(
    rf"(?:(?P<short>[a-z0-9?/]|[A-Z](?= - \p{{Ll}})|\w, [a-z-]+(?: [<\[][^=]{{1,60}}[>\]])?)"
    rf"|[a-z{WORD}][\w{WORD}-]{{0,15}}) ++[-=] ++(?=[\p{{L}}{MASKS}])"
    r"|(?P<short>\|[A-Z][A-Z=-]{0,20}\|)"
)


class _Evidence(IntEnum):
    """How much speaks for a text's being a command."""

    NONE = 0
    SHAPE = 1
    """A few names, and no word after them."""
    OPTION = 2
    """That, and an option or a known program, as `unknown option --all` has too."""
    SYNOPSIS = 3


def read_quoted(scan: Scan) -> None:
    scan.claim(
        Claim.over(found.span(found.lastindex))
        for found in _QUOTED.finditer(scan.text)
        if _is_quoted_command(found[found.lastindex])
    )


def read_lines(scan: Scan) -> None:
    lines = [line for line in _LINE.finditer(scan.text) if line["rest"].strip()]
    scan.claim(_commands(lines, has_tags="</" in scan.text))
    terms = list(_terms(list(_LINE.finditer(scan.text))))
    scan.claim(terms)
    # After `--output=FILE`, the description's FILE stays too.
    named = {name for term in terms for name in _VARIABLE.findall(scan.source[slice(*term[:2])])}
    if named:
        scan.claim(
            Claim.over(name.span()) for name in _VARIABLE.finditer(scan.text) if name[0] in named
        )


def _tokens(text: str) -> list[str]:
    return [token[0] for token in _TOKEN.finditer(text)] if len(text) <= _MOST_CHARACTERS else []


def _evidence(text: str) -> _Evidence:
    tokens = _tokens(text)
    count = next((n for n, token in enumerate(tokens) if not _NAME.fullmatch(token)), len(tokens))
    names, rest = tokens[:count], tokens[count:]
    if not names or sum(WORD not in name for name in names) > _MOST_NAMES:
        return _Evidence.NONE
    is_known = bool(_PROGRAM.fullmatch(names[0]))
    if WORD in "".join(names[1:]) and WORD not in names[0] and not is_known:
        return _Evidence.NONE
    optional, arguments = (sum(bool(p.match(t)) for t in rest) for p in (_OPTIONAL, _ARGUMENT))
    has_option = any(map(_OPTION.fullmatch, rest))
    most_operands = optional + 2 * rest.count("|") if is_known else 0
    # As in `time [-p] pipeline`. No sentence has an option in brackets after its first word.
    if count == 1 and rest and rest[0].startswith("[-"):
        most_operands = max(most_operands, 1)
    if sum(bool(_WORD.fullmatch(token)) for token in rest) > most_operands:
        return _Evidence.NONE
    if optional or arguments > 1 or (is_known and (has_option or arguments)):
        return _Evidence.SYNOPSIS
    return _Evidence.OPTION if has_option or arguments or is_known else _Evidence.SHAPE


def _is_quoted_command(text: str) -> bool:
    first, *rest = _tokens(text) or [""]
    is_typed = _NAME.fullmatch(first) and any(map(_OPTION.fullmatch, rest[: _MOST_NAMES + 1]))
    return bool(rest and (is_typed or _PROGRAM.fullmatch(first) or _OPTION.fullmatch(first)))


def _commands(lines: list[regex.Match], has_tags: bool) -> Iterator[Claim]:
    last_end, last_label = None, ""
    for line in lines:
        text, label = line["rest"].rstrip(), (line["label"] or "").lower()
        goes_on = last_end is not None and line.start() <= last_end + len("\r\n")
        is_announced, last_label = last_label in _USAGE, text.lower().removesuffix(":")
        if label in _USAGE or (label and goes_on) or is_announced:
            first, *rest = _tokens(text) or [""]
            is_command = _NAME.fullmatch(first) and not all(map(_WORD.fullmatch, rest))
            is_command = is_command and sum(bool(_WORD.fullmatch(t)) for t in rest) <= _MOST_NAMES
        elif line["indent"] and not label:
            is_command = not _GAP.search(text) and _is_indented_command(text, goes_on)
        else:
            is_command = _evidence(text) is _Evidence.SYNOPSIS and not has_tags
        is_setting = len(lines) > 1 and not label and _SETTING.fullmatch(text)
        is_setting = is_setting or _KEY_AND_VALUE.fullmatch(text)
        if is_command or is_setting or regex.match(r"\$ [a-z./]", text):
            last_end = line.end()
            yield Claim(line.start("rest"), line.start("rest") + len(text), A_BREAK)


def _is_indented_command(text: str, goes_on: bool) -> bool:
    """It stands by itself, unlike a description's last line, such as `with -S or -s`."""
    tokens = _tokens(text)
    if not tokens:
        return False
    if goes_on and not any(map(_WORD.fullmatch, tokens)):
        return True
    is_known = _PROGRAM.fullmatch(tokens[0]) and not text.endswith((".", ":", ","))
    return bool(is_known) or _evidence(text) is _Evidence.SYNOPSIS


def _terms(lines: list[regex.Match]) -> Iterator[Claim]:
    """Each with the gap after it, so that its description stays in its column."""
    texts = [line.string[line.end("indent") : line.end()].rstrip() for line in lines]
    keys = list(map(_KEY.match, texts))
    is_menu = sum(map(bool, keys)) > 1
    for line, text, key in zip(lines, texts, keys, strict=True):
        is_key = key and (is_menu or key["short"])
        length = key.end() if key and is_key else _term_length(text, len(line["indent"]))
        if length:
            yield Claim(line.end("indent"), line.end("indent") + length, A_BREAK)


def _term_length(text: str, indent: int) -> int:
    gap = _GAP.search(text[:_MOST_CHARACTERS])
    tokens = _tokens(text[: gap.start()] if gap else text)
    if not tokens:
        return 0
    words = [token for token in tokens if _WORD.fullmatch(token) and len(token) > 1]
    is_option = regex.match(r"--?[^\s-]|\\\S|--$", tokens[0])
    if gap:
        is_name = indent and words in ([], tokens[:1]) and not tokens[0].istitle()
        return gap.end() if is_name or (is_option and len(words) <= 1) else 0
    if indent and _VARIABLE.fullmatch(text):
        return len(text)
    # Deeper than this, an option is part of a description.
    if not is_option or not 0 < indent <= 8:
        return 0
    return text.index(f" {words[0]}") + 1 if words and f" {words[0]}" in text else len(text)
