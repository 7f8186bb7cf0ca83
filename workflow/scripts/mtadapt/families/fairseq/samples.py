"""Sentences as the tensors that fairseq reads. EOS is added here."""

from collections.abc import Sequence
from typing import Any

import torch

from mtadapt.encoding.framing import Pair
from mtadapt.encoding.symbols import EOS
from mtadapt.models import batching
from mtadapt.models.protocols import Sentences

Sample = dict[str, Any]


def collate(pairs: Sequence[Pair]) -> Sample:
    sources, targets = zip(*pairs, strict=True)
    previous = padded([[EOS, *ids] for ids in targets])  # (batch, time)
    return {
        "id": torch.arange(len(pairs)),
        "nsentences": len(pairs),
        "ntokens": sum(map(len, targets)) + len(pairs),
        "net_input": {**encoder_input(sources), "prev_output_tokens": previous},
        "target": padded([[*ids, EOS] for ids in targets]),
    }


def encoder_input(sources: Sentences, device: torch.device | None = None) -> Sample:
    lengths = torch.tensor([len(ids) + 1 for ids in sources], device=device)
    return {
        "src_tokens": padded([[*ids, EOS] for ids in sources]).to(device),
        "src_lengths": lengths,
    }


def padded(sentences: Sentences) -> torch.Tensor:
    return torch.from_numpy(batching.padded(sentences))
