"""What the XML formats share."""

import re
from collections.abc import Iterator, Sequence

from lxml import etree

from mtadapt.corpora.reading.files import Readable, open_bytes
from mtadapt.errors import UserError

Element = etree._Element
# In TMX and XLIFF these hold the original document's formatting codes, not text.
_CODES = ("{*}bpt", "{*}ept", "{*}it", "{*}ph", "{*}ut")
# A line break or a tab still parts the words around it.
_GAP = "\u2028"
_BREAK_KINDS = {"lb", "pb", "x-br", "x-tab", "xlf:lb", "xlf:pb"}
_BREAK = re.compile(r"<(w:)?(br|tab|p|li)\b|\\(line|par|tab|n)\b", re.IGNORECASE)
_TWO_LETTERS = {
    "eng": "en",
    "fre": "fr",
    "fra": "fr",
    "ger": "de",
    "deu": "de",
    "spa": "es",
    "por": "pt",
    "ita": "it",
    "rus": "ru",
    "chi": "zh",
    "zho": "zh",
    "jpn": "ja",
    "dut": "nl",
    "pol": "pl",
}


def elements(file: Readable, *names: str) -> Iterator[Element]:
    """Stream the elements of these names. Each is freed when the next is asked for."""
    tags = [f"{{*}}{name}" for name in names]
    with open_bytes(file) as stream:
        try:
            # lxml's defaults fetch nothing, and bound both depth and the expansion of entities.
            for _, element in etree.iterparse(stream, tag=tags, resolve_entities="internal"):
                yield element
                element.clear()
                for done in [element, *element.iterancestors()][:-1]:
                    while done.getprevious() is not None:
                        del done.getparent()[0]
        except etree.XMLSyntaxError as error:
            cause = re.sub(r",? (use|try|see) (XML_PARSE_HUGE|xmlCtxt).*", "", error.msg.strip())
            raise UserError(
                f"{file}, line {max(error.lineno or 1, 1)}: not well-formed XML, or past a limit "
                f"({cause}). Repair the file, or export it again."
            ) from error


def text_of(element: Element | None) -> str:
    if element is None:
        return ""
    text = etree.tostring(element, method="text", encoding="unicode", with_tail=False)
    return re.sub(r"\n\s*", " ", "\n".join(line.rstrip() for line in text.split("\n")))


def text_without_codes(element: Element | None) -> str:
    if element is not None:
        for code in element.iter(*_CODES, "{*}x"):
            is_break = _BREAK_KINDS & set(code.values()) or _BREAK.search(code.text or "")
            if is_break and (code.tail or "")[:1].isalnum():
                code.tail = f"{_GAP}{code.tail}"
        etree.strip_elements(element, *_CODES, with_tail=False)
    return re.sub(f" ?{_GAP}", " ", text_of(element))


def line_of(element: Element) -> int:
    line: object = element.sourceline
    return line if isinstance(line, int) else 0


def language(code: str | None, wanted: Sequence[str]) -> str:
    """`en-US`, `EN` and `eng` are all `en`, unless the corpus asks for `eng`."""
    lang = re.split("[-_]", (code or "").strip().lower())[0]
    return lang if lang in wanted else _TWO_LETTERS.get(lang, lang)
