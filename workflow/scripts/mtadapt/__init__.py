"""Domain adaptation of neural machine translation, as a Snakemake workflow."""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from mtadapt.device import Device

if TYPE_CHECKING:
    from mtadapt.documents.document_translator import DocumentTranslator


def load(
    folder: str | PathLike[str],
    threads: int = 1,
    gpus: int = 0,
    glossary: str | PathLike[str] | None = None,
    memory: str | PathLike[str] | None = None,
) -> "DocumentTranslator":
    """Open a folder that `mtadapt export` wrote, with any glossary and translation memory.

    The caller's process is left as it is: its allocator, its environment and torch's settings.
    """
    # Every job imports this package, and few of them translate.
    from mtadapt.documents.document_translator import DocumentTranslator  # noqa: PLC0415
    from mtadapt.translator.description import Description  # noqa: PLC0415

    description, device = Description.of_export(folder), Device(gpus=gpus, threads=threads)
    glossaries, memories = [glossary] if glossary else [], [memory] if memory else []
    return DocumentTranslator(description, Path(folder).resolve(), device, glossaries, memories)
