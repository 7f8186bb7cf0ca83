"""The formats of documents, and what they all are given."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import PurePath
from typing import Literal, NamedTuple, cast, get_args

from mtadapt.documents.outcomes import Translate
from mtadapt.errors import UserError, unknown
from mtadapt.formats.suffixes import SUFFIXES
from mtadapt.formats.text import decoded
from mtadapt.languages import difference, in_full, is_code

DocumentFormat = Literal["text", "xliff", "html", "markdown", "docx", "po", "srt"]
BY_SUFFIX: dict[str, DocumentFormat] = {
    ".txt": "text",
    **dict.fromkeys(SUFFIXES["xliff"], "xliff"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".md", ".markdown", ".mdown", ".mkd"), "markdown"),
    **dict.fromkeys(SUFFIXES["po"], "po"),
    **dict.fromkeys(SUFFIXES["docx"], "docx"),
    **dict.fromkeys(SUFFIXES["srt"], "srt"),
}
_OF_PLAIN_TEXT = (".text", ".src", ".source", ".raw", ".tok", ".detok", ".in", ".out")
# As plain text, their keys, columns and markup would be translated.
_CONVERSIONS = {
    "Save the column to translate as a .txt file, and translate that with --lines": (
        *(".csv", ".tsv", ".xls", ".xlsx", ".ods"),
    ),
    "Convert it to .po and back with the Translate Toolkit, as in {tool}2po and po2{tool}": (
        *(".yaml", ".yml", ".json", ".properties", ".strings", ".ini", ".toml", ".resx", ".ts"),
        *(".php", ".rc", ".idml", ".dtd"),
    ),
    "Convert it to .po and back with po4a": (
        *(".rst", ".adoc", ".asciidoc", ".tex", ".texi", ".xml", ".dita", ".pod", ".man", ".sgml"),
    ),
    "Convert it to .md, or give --format markdown if it has no code outside its tags and fences": (
        *(".mdx", ".rmd", ".qmd"),
    ),
    "Extract its messages into a .po file with xgettext": (".sh", ".py", ".c", ".js"),
    "Convert it to .md and back with Jupytext": (".ipynb",),
    "Convert it to .po with msgunfmt": (".mo", ".gmo"),
    "Save it as .docx": (".doc", ".docm", ".dotx", ".odt", ".rtf", ".pdf", ".pages"),
    "Convert it to .xlf and back with Okapi's tikal": (".pptx", ".odp"),
    "Convert it to .srt, as in `ffmpeg -i FILE out.srt`": (".vtt", ".ass", ".ssa", ".sub", ".smi"),
    "Give it as --memory or --glossary, with a document to translate": (".tmx", ".tbx"),
    "Unpack it, and translate the files that it holds": (
        *(".zip", ".xlz", ".epub", ".gz", ".bz2", ".xz", ".7z", ".tar"),
    ),
}
_TOOLS = {".yml": "yaml", ".properties": "prop", ".strings": "prop"}
MOST_BYTES = 50_000_000
"""Of a document, and of the text parts of a Word file once unpacked."""


class Options(NamedTuple):
    """What the user asks of the formats."""

    fuzzy: bool = False
    """Whether to translate the messages whose source has changed too."""


@dataclass(frozen=True)
class Document:
    """A file to translate, as its format is given it."""

    content: bytes
    name: str
    langs: tuple[str, str]
    options: Options = field(default_factory=Options)
    skipped: Counter[str] = field(default_factory=Counter)
    unwritable: dict[str, str] = field(default_factory=dict)
    """By place, what would go wrong if a translation were written. Each gets a flag."""

    def skip(self, reason: str, count: int = 1) -> None:
        """Count segments that are left as they are. `reason` follows a number: `12 locked`."""
        if count:
            self.skipped[reason] += count

    def text(self) -> str:
        """With any byte-order mark, so that it is written back."""
        return decoded(self.content, self.name)

    def require_language(self, code: str | None, side: int) -> None:
        """Refuse a file for another language or script. A source may be of any region."""
        differs_in = difference(code, self.langs[side]) if code else None
        if not code or not differs_in or (differs_in, side) == ("region", 0):
            return
        if side == 0 and not difference(code, self.langs[1]):
            raise UserError(
                f"{self.name} is in '{code}' already, and the system translates "
                f"{'-'.join(self.langs)}. Give the original, or correct its stated language."
            )
        langs = list(self.langs)
        langs[side] = in_full(code)
        raise UserError(
            f"{self.name} is to be translated {('from', 'into')[side]} '{code}', but the system "
            f"translates {'-'.join(self.langs)}, which is another {differs_in}. "
            f"Name a system with `direction: {'-'.join(langs)}`."
        )


def format_of(name: str, stated: str | None = None) -> DocumentFormat:
    """Tell a file's format from its name, or refuse the file with the way to convert it."""
    if stated in get_args(DocumentFormat):
        return cast(DocumentFormat, stated)
    if stated:
        raise UserError(unknown("format", stated, get_args(DocumentFormat)))
    suffix = PurePath(name).suffix.lower()
    if suffix in BY_SUFFIX:
        return BY_SUFFIX[suffix]
    advice = next((how for how, suffixes in _CONVERSIONS.items() if suffix in suffixes), None)
    if not advice and _is_of_plain_text(suffix):
        return "text"
    advice = advice or f"Convert it to one of {', '.join(sorted(BY_SUFFIX))}"
    raise UserError(
        f"{name}: {suffix} files cannot be translated. "
        f"{advice.format(tool=_TOOLS.get(suffix, suffix[1:]))}. "
        "If it holds only prose, name it .txt, or give --format text."
    )


def _is_of_plain_text(suffix: str) -> bool:
    """As in `README`, `notes.2024`, and `test.en`, which is named for its language."""
    return not suffix[1:2].isalpha() or suffix in _OF_PLAIN_TEXT or is_code(suffix[1:])


def too_large(name: object) -> UserError:
    return UserError(f"{name} holds over {MOST_BYTES // 10**6} MB. Split it.")


def translator_of(format_: DocumentFormat) -> Callable[[Document, Translate], bytes]:
    module = import_module(f"mtadapt.documents.formats.{format_}")
    return cast(Callable[[Document, Translate], bytes], module.translate)
