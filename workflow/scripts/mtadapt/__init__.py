"""Domain adaptation of neural machine translation, as a Snakemake workflow."""

from os import PathLike
from pathlib import Path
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
    from mtadapt.translator.description import Description  # noqa: PLC0415

    description = Description.of_export(folder)
    return DocumentTranslator(description, Path(folder).resolve(), threads, gpus, glossary, memory)
