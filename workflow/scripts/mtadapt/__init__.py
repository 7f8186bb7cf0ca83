"""Domain adaptation of neural machine translation, as a Snakemake workflow."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from mtadapt.device import Device

if TYPE_CHECKING:
    from mtadapt.documents.document_translator import DocumentTranslator

_Files = str | PathLike[str] | Iterable[str | PathLike[str]] | None


def load(
    folder: str | PathLike[str],
    threads: int = 1,
    gpus: int = 0,
    glossary: _Files = None,
    memory: _Files = None,
) -> "DocumentTranslator":
    """Open a folder that `mtadapt export` wrote, with any glossaries and translation memories.

    Each is a file, a pattern or a list of those, and where two disagree the later wins.
    The caller's process is left as it is: its allocator, its environment and torch's settings.
    """
    # Every job imports this package, and few of them translate.
    from mtadapt.corrections.system import TaughtSystem  # noqa: PLC0415
    from mtadapt.corrections.teaching import Teaching  # noqa: PLC0415
    from mtadapt.documents.document_translator import DocumentTranslator  # noqa: PLC0415
    from mtadapt.translator.bilingual_files import expanded  # noqa: PLC0415
    from mtadapt.translator.description import Description  # noqa: PLC0415

    description, device = Description.of_export(folder), Device(gpus=gpus, threads=threads)
    glossaries = expanded(glossary, description.langs, "glossary")
    memories = expanded(memory, description.langs, "memory")
    base = Path(folder).resolve()
    untaught = DocumentTranslator(description, base, device, glossaries, memories)
    return TaughtSystem(untaught, Teaching.of_export(description, base)).translator()
