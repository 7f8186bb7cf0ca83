"""Decoder-only language models, as a `Family`."""

import shutil
from pathlib import Path

from mtadapt.device import Device
from mtadapt.encoding.symbols import Symbols
from mtadapt.families.causal import adapters
from mtadapt.families.causal.base import Base, import_weights
from mtadapt.families.causal.decoder import CausalDecoder
from mtadapt.families.causal.learner import CausalLearner
from mtadapt.families.causal.model import CausalModel
from mtadapt.families.causal.tokenisers import import_tokeniser
from mtadapt.models.bundle import BASE
from mtadapt.models.protocols import Family


class CausalFamily:
    learner = staticmethod(CausalLearner)
    average = staticmethod(adapters.average)
    import_tokeniser = staticmethod(import_tokeniser)
    import_weights = staticmethod(import_weights)

    def load(self, checkpoint: Path, symbols: Symbols, device: Device) -> CausalModel:
        adapter = adapters.Adapter.read(checkpoint)
        return CausalModel(Base.of(adapter, checkpoint), adapter, device)

    def copy_weights(self, checkpoint: Path, destination: Path) -> None:
        base = Base.of(adapters.Adapter.read(checkpoint), checkpoint)
        shutil.copytree(base.folder, destination.with_name(BASE))
        shutil.copyfile(checkpoint, destination)

    def decoder(self, model: CausalModel, device: Device) -> CausalDecoder:
        return CausalDecoder(model)


FAMILY: Family = CausalFamily()
