"""fairseq's Transformers, with or without ON-LSTM layers, as a `Family`."""

from collections.abc import Sequence
from pathlib import Path

from mtadapt.config.schema.training import Architecture, Training
from mtadapt.encoding.symbols import Symbols
from mtadapt.families.fairseq import building, checkpoints
from mtadapt.families.fairseq.engine import FairseqEngine
from mtadapt.families.fairseq.importing import FairseqCheckpoint
from mtadapt.families.fairseq.learner import FairseqLearner
from mtadapt.families.fairseq.model import FairseqModel
from mtadapt.installation import INSTALL_FAIRSEQ
from mtadapt.models.protocols import Family, Learner, Shape, Worker
from mtadapt.store.files import Json


class FairseqFamily:
    packages: Sequence[str] = ("bitarray", "hydra-core", "omegaconf", "sacrebleu", "torch", "tqdm")
    install = INSTALL_FAIRSEQ
    average = staticmethod(checkpoints.average)
    copy_weights = staticmethod(checkpoints.copy_weights)

    def learner(
        self,
        langs: Sequence[str],
        symbols: Symbols,
        shape: Shape,
        training: Training,
        worker: Worker,
        folder: Path,
    ) -> Learner:
        return FairseqLearner(
            building.build_trainer(langs, symbols, shape, training, worker, folder)
        )

    def pretrained(self, path: Path, trusted: bool) -> FairseqCheckpoint:
        return FairseqCheckpoint(path, trusted)

    def load(self, checkpoint: Path, symbols: Symbols, device: str) -> FairseqModel:
        return FairseqModel(building.load_network(checkpoint, symbols, device))

    def engine(self, models: Sequence[FairseqModel], fast_path: bool | None) -> FairseqEngine:
        return FairseqEngine([model.network for model in models], fast_path)

    def count_parameters(self, shape: Architecture, symbols: Symbols, options: Json) -> int:
        return FairseqModel(building.build_without_weights(shape, symbols, options)).parameters


FAMILY: Family = FairseqFamily()
