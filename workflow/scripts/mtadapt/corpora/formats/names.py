"""The formats, and what the plan must know of them."""

from pathlib import PurePosixPath
from typing import Literal

from mtadapt.formats.suffixes import SUFFIXES

Format = Literal[
    "plain",
    "blocks",
    "moses",
    "sgml",
    "wmt_biomedical",
    "tsv",
    "csv",
    "xlsx",
    "json",
    "jsonl",
    "tmx",
    "xliff",
    "wmt_xml",
    "bioc",
    "pubmed",
    "parquet",
    "po",
    "tbx",
    "srt",
    "vtt",
    "docx",
    "corrections",
]
OF_DOCUMENTS = ("plain", "blocks", "moses", "srt", "vtt", "docx")
"""Each language's file can be read alone."""
A_FILE_PER_LANGUAGE = (*OF_DOCUMENTS, "sgml", "wmt_biomedical")
ONE_FILE_OR_TWO = ("po",)
"""One file holds both languages, or each has its own."""
OF_ROWS = ("tsv", "csv", "xlsx")
OF_RECORDS = ("json", "jsonl", "parquet")
LOG_SUFFIX = ".corrections.jsonl"
OF_ABSTRACTS = ("blocks", "wmt_biomedical", "bioc", "pubmed")

_BY_SUFFIX = {
    **{name: name for name in (*OF_ROWS, *OF_RECORDS, "tmx", "sgml", "tbx", "vtt")},
    **{suffix[1:]: name for name, suffixes in SUFFIXES.items() for suffix in suffixes},
    "xlsm": "xlsx",
    "sgm": "sgml",
    "ndjson": "jsonl",
}
_PACKINGS = ("gz", "bz2", "xz", "zst", "zip", "tar", "tgz")
# Read as plain text, these would import their markup without a word.
_UNTOLD = (
    *("xml", "html", "htm", "ttml", "dfxp", "ass", "xls", "ods", "doc", "odt", "rtf", "pptx"),
    *("pdf", "epub", "sdltm", "sdltb", "arrow"),
)


def format_by_name(name: str) -> str | None:
    """None if the name shows that the file is no plain text, but not what it is."""
    suffixes = [suffix[1:] for suffix in PurePosixPath(name.lower()).suffixes]
    if ".".join(["", *(s for s in suffixes if s not in _PACKINGS)]).endswith(LOG_SUFFIX):
        return "corrections"
    last = next((suffix for suffix in reversed(suffixes) if suffix not in _PACKINGS), "")
    return None if last in _UNTOLD else _BY_SUFFIX.get(last, "plain")
