"""fairseq's Transformers, with or without ON-LSTM layers, as a `Family`."""

from pathlib import Path

from mtadapt.config.schema.training import Architecture
from mtadapt.device import Device
from mtadapt.encoding.symbols import Symbols
from mtadapt.families.fairseq import building, checkpoints
from mtadapt.families.fairseq.decoder import FairseqDecoder
from mtadapt.families.fairseq.importing import FairseqCheckpoint
from mtadapt.families.fairseq.learner import FairseqLearner
from mtadapt.families.fairseq.model import FairseqModel
from mtadapt.models.protocols import Family
from mtadapt.store.files import Json


class FairseqFamily:
    average = staticmethod(checkpoints.average)
    copy_weights = staticmethod(checkpoints.copy_weights)
    learner = staticmethod(FairseqLearner)
    read_checkpoint = staticmethod(FairseqCheckpoint)

    def load(self, checkpoint: Path, symbols: Symbols, device: Device) -> FairseqModel:
        return FairseqModel(building.load_network(checkpoint, symbols, device.torch_name))

    def decoder(self, model: FairseqModel, device: Device) -> FairseqDecoder:
        return FairseqDecoder(model.network, device.is_fast)

    def count_parameters(self, architecture: Architecture, symbols: Symbols, options: Json) -> int:
        network = building.build_without_weights(architecture, symbols, options)
        return FairseqModel(network).parameters


FAMILY: Family = FairseqFamily()
