"""The formats of documents, and what they all are given."""

from collections.abc import Callable
from importlib import import_module
from pathlib import PurePath
from typing import Literal, NamedTuple, cast, get_args

from mtadapt.errors import UserError, unknown
from mtadapt.languages import difference, in_full
from mtadapt.translator.markup.inline import Translate

DocumentFormat = Literal["text", "xliff", "html", "markdown", "docx", "po", "srt"]
BY_SUFFIX: dict[str, DocumentFormat] = {
    ".txt": "text",
    **dict.fromkeys((".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".mxliff", ".txlf"), "xliff"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".md", ".markdown"), "markdown"),
    **dict.fromkeys((".po", ".pot"), "po"),
    ".docx": "docx",
    ".srt": "srt",
}
# As plain text, their markup would be translated.
_OTHERS = (
    *(".doc", ".odt", ".rtf", ".pdf", ".pptx", ".xlsx", ".epub", ".zip", ".xlz"),
    *(".xml", ".tmx", ".tbx", ".json", ".vtt"),
)
MOST_BYTES = 50_000_000
"""Of a document, and of the text parts of a Word file once unpacked."""


class Document(NamedTuple):
    content: bytes
    name: str
    langs: tuple[str, str]

    def text(self) -> str:
        """With any byte-order mark, so that it is written back."""
        try:
            text = self.content.decode()
        except UnicodeDecodeError as error:
            raise self._not_utf_8(error.start) from None
        if "\0" in text:
            raise self._not_utf_8(self.content.index(0))
        return text

    def require_language(self, code: str | None, side: int) -> None:
        """Refuse a file for another language or script. A source may be of any region."""
        differs_in = difference(code, self.langs[side]) if code else None
        if not code or not differs_in or (differs_in, side) == ("region", 0):
            return
        langs = list(self.langs)
        langs[side] = in_full(code)
        raise UserError(
            f"{self.name} is to be translated {('from', 'into')[side]} '{code}', but the system "
            f"translates {'-'.join(self.langs)}, which is another {differs_in}. "
            f"Name a system with `direction: {'-'.join(langs)}`."
        )

    def _not_utf_8(self, offset: int) -> UserError:
        line = self.content.count(b"\n", 0, offset) + 1
        return UserError(f"{self.name}, line {line}: this is not UTF-8. Save it as UTF-8.")


def format_of(name: str, stated: str | None = None) -> DocumentFormat:
    for known in get_args(DocumentFormat):
        if stated == known:
            return cast(DocumentFormat, known)
    if stated:
        raise UserError(unknown("format", stated, get_args(DocumentFormat)))
    if (suffix := PurePath(name).suffix.lower()) in _OTHERS:
        raise UserError(
            f"{name}: {suffix} files cannot be translated. Save it as one of "
            f"{', '.join(sorted(BY_SUFFIX))}. If it is one of them, state its format."
        )
    return BY_SUFFIX.get(suffix, "text")


def too_large(name: object) -> UserError:
    return UserError(f"{name} holds over {MOST_BYTES // 10**6} MB. Split it.")


def translator_of(format_: DocumentFormat) -> Callable[[Document, Translate], bytes]:
    module = import_module(f"mtadapt.translator.formats.{format_}")
    return cast(Callable[[Document, Translate], bytes], module.translate)
