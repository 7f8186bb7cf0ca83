"""Domain adaptation of neural machine translation, as a Snakemake workflow."""

from os import PathLike
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mtadapt.documents.document_translator import DocumentTranslator


def load(
    folder: str | PathLike[str],
    threads: int = 1,
    gpus: int = 0,
    glossary: str | PathLike[str] | None = None,
    memory: str | PathLike[str] | None = None,
) -> "DocumentTranslator":
    """Open a folder that `mtadapt export` wrote, with any glossary and translation memory."""
    from mtadapt.documents.document_translator import DocumentTranslator  # noqa: PLC0415

    return DocumentTranslator.from_export(folder, threads, gpus, glossary, memory)
