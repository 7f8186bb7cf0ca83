"""Sentences as the tensors that fairseq reads. EOS is added here."""

from typing import Any

import torch

from mtadapt.encoding.framing import Pair
from mtadapt.encoding.symbols import EOS, PAD
from mtadapt.models import batching
from mtadapt.models.examples import NO_LOSS, Batch, Example
from mtadapt.models.protocols import Sentences

Sample = dict[str, Any]


def example(pair: Pair) -> Example:
    return Example([*pair.source, EOS], [EOS, *pair.target], [*pair.target, EOS])


def as_sample(batch: Batch) -> Sample:
    target = batch.labels.masked_fill(batch.labels == NO_LOSS, PAD)
    return {
        "ntokens": target.ne(PAD).sum(),
        "net_input": {
            "src_tokens": batch.source,
            "src_lengths": batch.source.ne(PAD).sum(1),
            "prev_output_tokens": batch.inputs,
        },
        "target": target,
    }


def encoder_input(sources: Sentences, device: torch.device | None = None) -> Sample:
    lengths = torch.tensor([len(ids) + 1 for ids in sources], device=device)
    return {
        "src_tokens": padded([[*ids, EOS] for ids in sources]).to(device),
        "src_lengths": lengths,
    }


def padded(sentences: Sentences) -> torch.Tensor:
    return torch.from_numpy(batching.padded(sentences))
