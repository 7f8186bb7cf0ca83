"""Hugging Face's encoder-decoder models, as a `Family`."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from mtadapt.config.schema.training import Architecture, Training
from mtadapt.encoding.symbols import Symbols
from mtadapt.errors import UserError
from mtadapt.families.huggingface import checkpoints
from mtadapt.families.huggingface.engine import HuggingFaceEngine
from mtadapt.families.huggingface.learner import HuggingFaceLearner
from mtadapt.families.huggingface.model import HuggingFaceModel
from mtadapt.models.protocols import Family, FineTuning, Learner, Shape, Worker
from mtadapt.store.files import Json, atomic_path

_ONLY_PRETRAINED = "A Hugging Face model comes from `pretrained:`, which fixes its architecture."


class HuggingFaceFamily:
    packages: Sequence[str] = ("torch", "transformers")
    install = ""
    average = staticmethod(checkpoints.average)

    def learner(
        self,
        langs: Sequence[str],
        symbols: Symbols,
        shape: Shape,
        training: Training,
        worker: Worker,
        folder: Path,
    ) -> Learner:
        assert isinstance(shape, FineTuning)
        return HuggingFaceLearner(symbols.target, shape, training, worker)

    def load(self, checkpoint: Path, symbols: Symbols, device: str) -> HuggingFaceModel:
        content = checkpoints.Checkpoint.read(checkpoint).for_symbols(symbols.target)
        return HuggingFaceModel(content.network().to(device), content)

    def engine(
        self, models: Sequence[HuggingFaceModel], fast_path: bool | None
    ) -> HuggingFaceEngine:
        return HuggingFaceEngine(models)

    def copy_weights(self, checkpoint: Path, destination: Path) -> None:
        """A bundle of this family never has an optimiser's state."""
        with atomic_path(destination) as scratch:
            shutil.copyfile(checkpoint, scratch)

    def pretrained(self, path: Path, trusted: bool) -> NoReturn:
        raise UserError(_ONLY_PRETRAINED)

    def count_parameters(self, shape: Architecture, symbols: Symbols, options: Json) -> NoReturn:
        raise UserError(_ONLY_PRETRAINED)


FAMILY: Family = HuggingFaceFamily()
