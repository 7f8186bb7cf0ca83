"""Hugging Face's encoder-decoder models, as a `Family`."""

from pathlib import Path

from mtadapt.device import Device
from mtadapt.encoding.symbols import Symbols
from mtadapt.families.huggingface import checkpoints
from mtadapt.families.huggingface.decoder import HuggingFaceDecoder
from mtadapt.families.huggingface.importing import import_weights
from mtadapt.families.huggingface.learner import HuggingFaceLearner
from mtadapt.families.huggingface.model import HuggingFaceModel
from mtadapt.families.huggingface.plain_folder import write_plain_folder
from mtadapt.families.huggingface.shrinking import shrink
from mtadapt.families.huggingface.tokenisers import import_tokeniser
from mtadapt.models.protocols import Family


class HuggingFaceFamily:
    learner = staticmethod(HuggingFaceLearner)
    average = staticmethod(checkpoints.average)
    import_tokeniser = staticmethod(import_tokeniser)
    import_weights = staticmethod(import_weights)
    shrink = staticmethod(shrink)
    write_plain_folder = staticmethod(write_plain_folder)

    def load(self, checkpoint: Path, symbols: Symbols, device: Device) -> HuggingFaceModel:
        content = checkpoints.Checkpoint.read(checkpoint).for_symbols(symbols.target)
        return HuggingFaceModel(content.network().to(device.torch_name), content)

    def decoder(self, model: HuggingFaceModel, device: Device) -> HuggingFaceDecoder:
        return HuggingFaceDecoder(model)


FAMILY: Family = HuggingFaceFamily()
