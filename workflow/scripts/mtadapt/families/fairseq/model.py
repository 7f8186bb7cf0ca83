"""A fairseq network as a `Model`: its scores, its embeddings and its conversion."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch

from mtadapt.encoding.framing import Pair
from mtadapt.encoding.pairs import Ids
from mtadapt.encoding.symbols import PAD, separator_ids
from mtadapt.families.fairseq.conversion import encoder_spec, translator_spec
from mtadapt.families.fairseq.hybrid.transformer import HybridTransformer
from mtadapt.families.fairseq.samples import Sample, as_sample, encoder_input, example
from mtadapt.families.fairseq.shapes import is_plain
from mtadapt.models.batching import by_length
from mtadapt.models.examples import NO_LOSS, collate
from mtadapt.models.limits import MOST_TRAINING_PIECES
from mtadapt.models.protocols import Floats, Sentences

BATCH_TOKENS = 2048
EMBEDDING_BATCH_TOKENS = {"cpu": 2048, "cuda": 16_384}


class FairseqModel:
    def __init__(self, network: Any) -> None:
        self.network, self._device = network, next(network.parameters()).device
        self.parameters: int = sum(weight.numel() for weight in network.parameters())
        self.width: int = network.encoder.embed_tokens.embedding_dim

    @torch.no_grad()
    def log_probabilities(self, pairs: Sequence[Pair]) -> Floats:
        means = np.empty(len(pairs), np.float32)
        for rows, sample in self.samples(pairs):
            logits, _ = self.network(**sample["net_input"])  # (batch, time, symbols)
            target = sample["target"]
            losses = torch.nn.functional.cross_entropy(
                logits.flatten(0, 1), target.flatten(), ignore_index=PAD, reduction="none"
            )
            means[rows] = (-losses.view_as(target).sum(1) / target.ne(PAD).sum(1)).cpu().numpy()
        return means

    @torch.inference_mode()
    def embed(self, sources: Sentences, tags: int) -> Floats:
        vectors = np.empty((len(sources), self.width), np.float32)
        for rows in by_length(list(map(len, sources)), EMBEDDING_BATCH_TOKENS[self._device.type]):
            inputs = encoder_input([sources[row] for row in rows], self._device)
            states = self.network.encoder(**inputs)["encoder_out"][0].transpose(0, 1)
            real = states * inputs["src_tokens"].ne(PAD).unsqueeze(-1)  # (batch, time, width)
            vectors[rows] = torch.nn.functional.normalize(real[:, tags:].sum(dim=1)).cpu().numpy()
        return vectors

    def ctranslate2_spec(self, encoder_only: bool = False) -> Any | None:
        if not is_plain(self.network) or isinstance(self.network, HybridTransformer):
            return None
        return encoder_spec(self.network) if encoder_only else translator_spec(self.network)

    def samples(self, pairs: Sequence[Pair]) -> Iterator[tuple[Ids, Sample]]:
        """For scoring. A side that is too long to train on is cut, and a prime is not scored."""
        self.network.eval()
        _, after_neighbours = separator_ids(self.network.decoder.dictionary.symbols)
        cut = [Pair(*(ids[: MOST_TRAINING_PIECES - 1] for ids in pair)) for pair in pairs]
        for rows in by_length([max(map(len, pair)) for pair in cut], BATCH_TOKENS):
            batch = collate([example(cut[row]) for row in rows])
            batch.labels[batch.labels.eq(after_neighbours).flip(1).cumsum(1).flip(1) > 0] = NO_LOSS
            yield rows, as_sample(batch.to(self._device))
