"""A fairseq network as a `Decoder`."""

from collections.abc import Collection
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from mtadapt.encoding.symbols import EOS, PAD, UNK, separator_ids
from mtadapt.families.fairseq.fast.stepper import FusedStepper
from mtadapt.families.fairseq.samples import Sample, encoder_input
from mtadapt.families.fairseq.shapes import is_plain
from mtadapt.models.protocols import Sentences
from mtadapt.models.search import Stepper


class FairseqDecoder:
    name = "fairseq"
    batch_tokens = 4096

    def __init__(self, network: Any, is_fast: bool) -> None:
        self._network, self.device = network, next(network.parameters()).device
        self.is_fused = is_fast and is_plain(network)
        separators = separator_ids(network.decoder.dictionary.symbols)
        self.unwritten: Collection[int] = (PAD, UNK, *separators)

    def start(self, sources: Sentences, beam: int) -> Stepper:
        inputs = encoder_input(sources, self.device)
        if self.is_fused:
            return FusedStepper(self._network.eval(), inputs["src_tokens"], beam)
        return _PlainStepper(self._network.eval(), inputs, beam)


class _PlainStepper:
    """Runs fairseq's own layers and caches."""

    def __init__(self, network: Any, inputs: Sample, beam: int) -> None:
        self._network, self._encoded = network, network.encoder(**inputs)
        self._cache: dict[str, Any] = {}
        lengths = inputs["src_lengths"]
        self.reorder(torch.arange(len(lengths), device=lengths.device).repeat_interleave(beam))

    def step(self, written: Tensor) -> Tensor:
        tokens = functional.pad(written, (1, 0), value=EOS)
        logits: Tensor = self._network.decoder(tokens, self._encoded, self._cache)[0]
        return logits[:, -1]  # (rows, symbols)

    def reorder(self, rows: Tensor) -> None:
        self._encoded = self._network.encoder.reorder_encoder_out(self._encoded, rows)
        self._network.decoder.reorder_incremental_state_scripting(self._cache, rows)
