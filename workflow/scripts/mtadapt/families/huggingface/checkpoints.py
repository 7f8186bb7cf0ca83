"""A whole model as tensors and plain values. The rows of its embeddings are in our ids' order."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Self

import torch

from mtadapt.encoding.subwords.pretrained import is_text
from mtadapt.encoding.symbols import BOS, EOS, PAD, SPECIAL_SYMBOLS, UNK
from mtadapt.models.control_tokens import ControlTokens
from mtadapt.models.torch_files import read_tensors, write_tensors
from mtadapt.models.transformers_library import transformers
from mtadapt.store.files import FORMAT_VERSION, Json, check_format

Weights = dict[str, torch.Tensor]
OUTPUT_BIAS = "final_logits_bias"
_TABLES = ("shared.weight", "embed_tokens.weight", "lm_head.weight")


@dataclass(frozen=True)
class Checkpoint:
    config: Json
    weights: Weights
    """A tensor that several layers share is there once."""
    symbols: list[str]
    original: int
    """How many of the symbols the first ancestor brought. The others are ours."""
    absent: list[str]
    """The symbols whose rows only fill a place, and which have no probability."""
    controls: ControlTokens

    @classmethod
    def read(cls, path: Path) -> Self:
        content = read_tensors(path)
        check_format(content.pop("format"), path)
        return cls(controls=ControlTokens(**content.pop("controls")), **content)

    def write(self, path: Path) -> None:
        content = {**vars(self), "controls": asdict(self.controls), "format": FORMAT_VERSION}
        write_tensors(content, path)

    @property
    def tables(self) -> list[str]:
        return [name for name in self.weights if name.endswith(_TABLES)]

    def for_symbols(self, symbols: Sequence[str]) -> Self:
        """With a row for each of these. One that it lacks reads as unknown."""
        if list(symbols) == self.symbols:
            return self
        known = {symbol: row for row, symbol in enumerate(self.symbols)}
        rows = torch.tensor([known.get(symbol, known[SPECIAL_SYMBOLS[UNK]]) for symbol in symbols])
        weights = self.weights | {name: self.weights[name][rows] for name in self.tables}
        if OUTPUT_BIAS in weights:
            weights[OUTPUT_BIAS] = weights[OUTPUT_BIAS][:, rows]
        absent = [symbol for symbol in symbols if symbol not in known or symbol in self.absent]
        return replace(self, weights=weights, symbols=list(symbols), absent=absent)

    def untrainable(self) -> torch.Tensor:
        """Which symbols are outside the softmax: tags and separators are only ever read."""
        absent = set(self.absent)
        return torch.tensor([s in absent or s.startswith("<slot ") for s in self.symbols])

    def unwritten(self) -> torch.Tensor:
        """Which symbols a search may never choose."""
        barred = self.untrainable() | torch.tensor([not is_text(s) for s in self.symbols])
        barred[[EOS, UNK]] = False
        return barred

    def network(self, **settings: Any) -> Any:
        """The transformers model, which shares these tensors."""
        ids = {
            "vocab_size": len(self.symbols),
            "bos_token_id": BOS,
            "pad_token_id": PAD,
            "eos_token_id": EOS,
            "decoder_start_token_id": self.symbols.index(self.controls.before_target[0]),
        }
        if "decoder_vocab_size" in self.config:
            ids["decoder_vocab_size"] = len(self.symbols)
        stated = self.config | ids | settings
        config = transformers.CONFIG_MAPPING[stated["model_type"]].from_dict(stated)
        kind = transformers.MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING[type(config)]
        # Unless told not to, transformers on a GPU fetches kernels from the Hub, and runs them.
        network = kind.from_pretrained(
            None, config=config, state_dict=self.weights, dtype="float32", use_kernels=False
        )
        return network.eval()


def average(snapshots: Sequence[Path], last: Path, destination: Path) -> None:
    """A snapshot has LoRA merged: the mean of each factor would not give the models' mean."""
    totals: Weights = {}
    for path in snapshots:
        checkpoint = Checkpoint.read(path)
        totals = {name: totals.get(name, 0) + weight for name, weight in checkpoint.weights.items()}
    means = {name: total / len(snapshots) for name, total in totals.items()}
    replace(checkpoint, weights=means).write(destination)
