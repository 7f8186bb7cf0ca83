"""This family's `PretrainedReader`.

Files are checked and tokenisers read on a login node, so each function imports only what it needs.
"""

from collections.abc import Sequence
from pathlib import Path

from mtadapt.families.huggingface.architectures import check_supported
from mtadapt.models.protocols import Dimensions, PretrainedReader, TokeniserRequest
from mtadapt.store.files import Json


class HuggingFaceReader:
    check_files = staticmethod(check_supported)

    def import_tokeniser(self, request: TokeniserRequest, folder: Path) -> Json:
        from mtadapt.families.huggingface.tokenisers import import_tokeniser  # noqa: PLC0415

        return import_tokeniser(request, folder)

    def import_weights(
        self, name: str, files: Path, tokeniser: Json, symbols: Sequence[str], destination: Path
    ) -> Dimensions:
        from mtadapt.families.huggingface.importing import import_weights  # noqa: PLC0415

        return import_weights(name, files, tokeniser, symbols, destination)


READER: PretrainedReader = HuggingFaceReader()
