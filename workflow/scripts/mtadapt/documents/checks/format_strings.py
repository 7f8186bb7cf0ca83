"""What `msgfmt -c` demands of a translation, for each of gettext's `*-format` flags."""

import re
import string
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import count

from mtadapt.documents.checks.arguments import Argument, Arguments, MalformedError, difference
from mtadapt.documents.checks.message_format import icu_arguments, java_arguments

_NUMBER = r"(?:(?P<number>[1-9]\d{0,8})\$)?"
_STAR = r"\*(?:[1-9]\d{0,8}\$)?"
_STARS = re.compile(r"\*(?:(\d+)\$)?")
_WIDTHS = rf"(?:{_STAR}|\d++)?(?:\.(?:{_STAR}|\d*+))?"
_PLAIN_WIDTHS = r"\d*+(?:\.\d++)?"
_C = rf"{_NUMBER}[-+ #0'I]*+{_WIDTHS}(?:(?P<type><PRI[diouxX]\w+>|[hlLqjzZt]*+[{{}}])|[%m])"
_OF_C = "diouxXeEfFgGaAcsCSpn"
# Conversions that take the same type of argument.
_ALIKE = str.maketrans("ioxXeEFgGaAZqL", "duuufffffffzLL")


@dataclass(frozen=True)
class _Directives:
    """A syntax in which each directive stands by itself, as printf's do."""

    pattern: str
    """Of a directive. It takes an argument if it has a `type`, a `number` or a `name`."""
    signs: str = "%"
    """The characters that may stand nowhere else."""
    may_skip: bool = True
    """Whether it may use an argument without using those before it."""

    def __call__(self, text: str) -> Arguments:
        found: dict[int | str, Argument] = {}
        turns, ways = count(1), set()
        for key, argument in self._uses(text):
            ways.add(type(key))
            known = found.setdefault(next(turns) if key is None else key, argument)
            if known.type != argument.type:
                raise MalformedError(f"{known.spelling} and {argument.spelling} take one argument")
        if len(ways) > 1:
            raise MalformedError("only some of its placeholders have a number or a name")
        if not self.may_skip and set(found) != set(range(1, len(found) + 1)):
            raise MalformedError("its numbered placeholders leave one out")
        return found

    def _uses(self, text: str) -> Iterator[tuple[int | str | None, Argument]]:
        stray = f"|(?P<stray>[{self.signs}])" if self.signs else ""
        for directive in re.finditer(self.pattern + stray, text, re.ASCII):
            parts, spelling = directive.groupdict(), directive[0]
            if parts.get("stray"):
                around = text[directive.start() : directive.start() + 4].rstrip()
                raise MalformedError(f"'{around}' is no valid placeholder")
            kind, number = parts.get("type") or "", parts.get("number") or parts.get("bare")
            name = parts.get("name") or parts.get("braced")
            if spelling[0] == "%":
                for star in _STARS.findall(spelling.replace(name or "\0", "")):
                    yield int(star) if star else None, Argument("d", spelling)
            if kind or number or name:
                argument = Argument(kind.translate(_ALIKE).replace("lf", "f"), spelling)
                yield int(number) if number else name, argument


def _printf(directive: str, may_skip: bool = True) -> _Directives:
    return _Directives(f"%(?:{directive})", may_skip=may_skip)


def _python_braces(text: str) -> Arguments:
    try:
        fields = [field[1:] for field in string.Formatter().parse(text) if field[1] is not None]
    except ValueError:
        raise MalformedError("a brace belongs to no placeholder") from None
    found, turns = dict[int | str, Argument](), count()
    for name, layout, conversion in fields:
        spelling = f"{{{name}{'!' + conversion if conversion else ''}{layout and ':' + layout}}}"
        found[spelling if name else next(turns)] = Argument(spelling, spelling)
    return found


def _as_they_stand(text: str, signs: str) -> Arguments:
    """For a syntax that is not known here: all that looks like a directive, in its order."""
    if signs == "{}":
        pattern = r"\{[^{}]*+\}|[{}]"
    else:
        pattern = rf"[{signs}][^A-Za-z\s{signs}]*+(?:[qlw]*+[A-Za-z]|[{signs}])?"
    return {turn: Argument(found, found) for turn, found in enumerate(re.findall(pattern, text))}


_ONE_DIGIT = _printf(r"%|(?P<number>[1-9])")
_KDE = _Directives(r"%(?P<number>[1-9]\d{0,8})", signs="")
_READERS: dict[str, Callable[[str], Arguments]] = {
    "c": _printf(_C.replace("{}", _OF_C), may_skip=False),
    "objc": _printf(_C.replace("{}", f"{_OF_C}@"), may_skip=False),
    "python": _printf(
        r"%|(?:\((?P<name>[^()]+)\))?[-+ #0]*+(?:\*|\d++)?(?:\.(?:\*|\d*+))?[hlL]?"
        r"(?P<type>[csradiuoxXeEfFgG])"
    ),
    "python-brace": _python_braces,
    "java": java_arguments,
    "icu-message": icu_arguments,
    "java-printf": _printf(
        rf"[%n]|{_NUMBER}[-#+ 0,(]*+{_PLAIN_WIDTHS}(?P<type>[bBhHsScCdoxXeEfgGaA]|[tT][A-Za-z])"
    ),
    "csharp": _Directives(r"\{\{|\}\}|\{(?P<number>\d{1,9})(?:,-?\d+)?(?::[^{}]*)?\}", "{}"),
    "javascript": _printf(rf"%|{_NUMBER}[-+ 0I]*+{_PLAIN_WIDTHS}(?P<type>[csbdoxXfj])"),
    "ruby": _printf(
        rf"%|[-+ #0]*+{_PLAIN_WIDTHS}\{{(?P<braced>[^{{}}]+)\}}"
        rf"|{_NUMBER}(?:<(?P<name>[^<>]+)>)?[-+ #0]*+{_WIDTHS}(?P<type>[cspdiuoxXbBeEfgGaA])"
    ),
    "sh": _Directives(r"\$(?:(?P<name>[A-Za-z_]\w*)|\{(?P<braced>[A-Za-z_]\w*)\})", "$"),
    "awk": _printf(rf"%|{_NUMBER}[-+ #0]*+{_WIDTHS}(?P<type>[csdiuoxXeEfgG])"),
    "lua": _printf(rf"%|{_PLAIN_WIDTHS}(?P<type>[csqdiuoxXeEfgGaA])"),
    "elisp": _printf(rf"%|{_NUMBER}[-+ #0]*+{_WIDTHS}(?P<type>[cdixXoeEfgGsS])"),
    "librep": _printf(rf"%|{_NUMBER}[-^+ 0]*+{_PLAIN_WIDTHS}(?P<type>[cdxXosS])"),
    "tcl": _printf(rf"%|{_NUMBER}[-+ #0]*+{_WIDTHS}(?P<type>[hl]?[csdiuoxXeEfgG])"),
    "perl": _printf(
        rf"%|{_NUMBER}[-+ #0]*+{_WIDTHS}(?P<type>v?(?:ll|[hlLqV])?[csdiuoxXbeEfFgGpnDUO])"
    ),
    "perl-brace": _Directives(r"\{(?P<name>[A-Za-z_]\w*)\}", signs=""),
    "php": _printf(rf"%|{_NUMBER}(?>(?:[- 0]|'.)*){_PLAIN_WIDTHS}l?(?P<type>[bcdeufosxX])"),
    "boost": _printf(
        rf"%|(?P<bare>[1-9]\d?)%|{_NUMBER}[-+ #0'_=]*+{_WIDTHS}[hlL]*+(?P<type>[cCsSdiuoxXeEfgGp])"
    ),
    "qt": _Directives(r"%(?P<type>L?)(?P<number>\d\d?)", signs=""),
    "qt-plural": _Directives(r"%L?(?P<name>n)", signs=""),
    "kde": _KDE,
    "kde-kuit": _KDE,
    "smalltalk": _ONE_DIGIT,
    "ycp": _ONE_DIGIT,
}
_SIGNS = {
    **dict.fromkeys(("lisp", "scheme"), "~"),
    **dict.fromkeys(("python-brace", "java", "icu-message", "csharp", "c++", "rust"), "{}"),
    "sh": "$",
}


def formats_among(flags: Iterable[str]) -> list[str]:
    """The languages whose format strings these flags say that a message is."""
    named = (flag.removeprefix("possible-") for flag in sorted(flags) if flag.endswith("-format"))
    return [flag.removesuffix("-format") for flag in named if not flag.startswith("no-")]


def format_fault(
    language: str, source: str, translation: str, may_omit: bool = False
) -> str | None:
    """Say why a program could not use the translation in the source's place.

    With `may_omit`, as in a form for one count alone, it need not show every argument.
    """
    try:
        read = _READERS[language]
        wanted = read(source)
    except (KeyError, MalformedError):
        signs = _SIGNS.get(language, "%")
        return difference(_as_they_stand(source, signs), _as_they_stand(translation, signs))
    try:
        given = read(translation)
    except MalformedError as error:
        return str(error)
    return difference(wanted, given, may_omit and _may_omit(language, wanted, given))


def _may_omit(language: str, wanted: Arguments, given: Arguments) -> bool:
    """Some languages take an argument that is left over for an error."""
    if language in ("python", "ruby"):
        return all(isinstance(key, str) for key in wanted)
    if language in ("kde", "kde-kuit"):
        return max(map(int, wanted), default=0) - len(given) <= 1
    return language not in ("lua", "qt")


def line_end_fault(source: str, translation: str) -> str | None:
    if source.startswith("\n") != translation.startswith("\n"):
        return "only one of source and translation starts with a line break"
    if source.endswith("\n") != translation.endswith("\n"):
        return "only one of source and translation ends with a line break"
    return None
