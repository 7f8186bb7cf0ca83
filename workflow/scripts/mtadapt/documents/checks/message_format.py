"""Reading ICU's messages, and those of Java's `MessageFormat`, from which they descend."""

import re
from collections import defaultdict

from mtadapt.documents.checks.arguments import Argument, Arguments, MalformedError

_SIGN = re.compile(r"[{}'#]")
_HEAD = re.compile(r"\s*(?P<name>[\w.$-]+)\s*(?:,\s*(?P<type>\w+)\s*)?(?P<end>[,}])")
_OFFSET = re.compile(r"\s*offset:\s*\d+")
_SELECTOR = re.compile(r"\s*(?:(?P<selector>[^\s{}]+)\s*\{|\})")
_QUOTED = re.compile(r"(?>(?:[^']|'')*)'?")
_LIMIT = re.compile(r"(?:^|\|)\s*([^#<≤|\s]*[#<≤])")
_PLURALS = ("plural", "selectordinal")
# Where `one` is for 21 too, `=1` takes its place.
_CATEGORIES = ("zero", "one", "two", "few", "many", "other", "=1")
_DEEPEST = 30
_CHOICE = re.compile(r"\{\s*[\w.$-]+\s*,\s*(?:plural|select|selectordinal)\s*,")


def has_choices(text: str) -> bool:
    return bool(_CHOICE.search(text))


def icu_arguments(text: str) -> Arguments:
    """A plural may have any categories, as they are its language's. Its other cases count."""
    return _Reader(text, always_quotes=False).read()


def java_arguments(text: str) -> Arguments:
    """An argument that is used twice has the types of both uses."""
    uses = defaultdict[str, set[str]](set)
    for argument in _Reader(text, always_quotes=True).read().values():
        uses[argument.spelling.strip("{}").partition(",")[0]].add(argument.spelling)
    return {name: Argument(frozenset(spelt), min(spelt)) for name, spelt in uses.items()}


class _Reader:
    def __init__(self, text: str, always_quotes: bool) -> None:
        """In ICU, an apostrophe opens a quotation only before a sign of the syntax."""
        self._text, self._always_quotes, self._position = text, always_quotes, 0
        self._found: dict[int | str, Argument] = {}

    def read(self) -> Arguments:
        if self._message(0, plural=""):
            raise MalformedError("a } closes nothing")
        return self._found

    def _message(self, depth: int, plural: str) -> bool:
        """Read on to the end, or past a closing brace, and tell whether it was a brace."""
        if depth > _DEEPEST:
            raise MalformedError("its braces nest too deeply")
        while sign := _SIGN.search(self._text, self._position):
            self._position = sign.end()
            if sign[0] == "}":
                return True
            if sign[0] == "{":
                self._argument(depth)
            elif sign[0] == "'":
                self._quotation("{}#" if plural else "{}")
            elif plural:
                self._note(f"{{{plural}, number}}")
        return False

    def _quotation(self, signs: str) -> None:
        following = self._text[self._position : self._position + 1]
        if following == "'":
            self._position += 1
        elif self._always_quotes or (following and following in signs):
            self._take(_QUOTED)

    def _argument(self, depth: int) -> None:
        head = self._take(_HEAD)
        if not head:
            raise MalformedError("a { opens no argument")
        name, kind = head["name"], head["type"] or ""
        if kind in (*_PLURALS, "select") and head["end"] == ",":
            self._cases(name, kind, depth)
        elif head["end"] == ",":
            style = self._style()
            limits = "|".join(_LIMIT.findall(style)) if kind == "choice" else style.strip()
            self._note(f"{{{name}, {kind}, {limits}}}")
            for inner in re.findall(r"\{\w*", style):
                self._note(f"{inner}}}")
        else:
            self._note(f"{{{name}, {kind}}}" if kind else f"{{{name}}}")

    def _cases(self, name: str, kind: str, depth: int) -> None:
        is_plural, selectors = kind in _PLURALS, []
        offset = self._take(_OFFSET) if is_plural else None
        self._note(f"{{{name}, {kind}{''.join(offset[0].split()) if offset else ''}}}")
        while (case := self._take(_SELECTOR)) and case["selector"]:
            selectors.append(case["selector"])
            if not is_plural or case["selector"] not in _CATEGORIES:
                self._note(f"the case {case['selector']} of {{{name}}}")
            if not self._message(depth + 1, name if is_plural else ""):
                break
        if not case or case["selector"]:
            raise MalformedError(f"the cases of {{{name}}} are not closed")
        if len(set(selectors)) < len(selectors):
            raise MalformedError(f"{{{name}}} has one case twice")
        if "other" in selectors:
            self._note(f"the case other of {{{name}}}")

    def _style(self) -> str:
        start, depth = self._position, 1
        while sign := _SIGN.search(self._text, self._position):
            self._position = sign.end()
            if sign[0] == "'":
                self._quotation("{}")
            depth += (sign[0] == "{") - (sign[0] == "}")
            if not depth:
                return self._text[start : sign.start()]
        raise MalformedError("a { is not closed")

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        found = pattern.match(self._text, self._position)
        if found:
            self._position = found.end()
        return found

    def _note(self, spelling: str) -> None:
        self._found[spelling] = Argument("", spelling)
