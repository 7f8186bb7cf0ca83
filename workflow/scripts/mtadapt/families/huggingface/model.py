"""A transformers network as a `Model`: its scores, its embeddings and its conversion."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch.nn.functional import nll_loss, normalize

from mtadapt.encoding.framing import Pair
from mtadapt.encoding.symbols import EOS, PAD
from mtadapt.families.huggingface.checkpoints import Checkpoint
from mtadapt.families.huggingface.conversion import converted_spec
from mtadapt.families.huggingface.fast.path import FastPath
from mtadapt.models.batching import by_length, padded
from mtadapt.models.examples import NO_LOSS, Batch, Example
from mtadapt.models.limits import MOST_TRAINING_PIECES
from mtadapt.models.losses import ModelWithLoss
from mtadapt.models.protocols import Floats, Sentences

BATCH_TOKENS = {"cpu": 1024, "cuda": 8192}
# Finite, as a label smoothed over it would otherwise cost infinitely much.
IMPOSSIBLE = -1e4


class HuggingFaceModel(ModelWithLoss):
    def __init__(
        self, network: Any, checkpoint: Checkpoint, current: Callable[[], Checkpoint] | None = None
    ) -> None:
        """`current` gives the weights of a network that trains, with any LoRA merged."""
        self.network, self.device = network, network.device
        self.batch_tokens = BATCH_TOKENS["cuda" if self.device.type == "cuda" else "cpu"]
        self.fast_path: FastPath | None = None
        self._current = current or (lambda: checkpoint)
        self.controls = checkpoint.controls.as_ids({s: n for n, s in enumerate(checkpoint.symbols)})
        self._untrainable = checkpoint.untrainable().to(self.device)
        self._slots = set(checkpoint.untrainable().nonzero()[:, 0].tolist())
        self.unwritten = checkpoint.unwritten().to(self.device)
        self.parameters: int = sum(weight.numel() for weight in checkpoint.weights.values())
        self.width: int = network.config.d_model

    def example(self, pair: Pair) -> Example:
        """The tokens that start the target are given, and so is a prime, up to its separator."""
        inputs = [*self.controls.before_target, *pair.target]
        separators = [n for n, id_ in enumerate(inputs) if id_ in self._slots]
        given = max([len(self.controls.before_target) - 1, *separators])
        labels = [*[NO_LOSS] * given, *inputs[given + 1 :], EOS]
        return Example(self.controls.source(pair.source), inputs, labels)

    def losses(self, batch: Batch, smoothing: float = 0.0) -> tuple[torch.Tensor, torch.Tensor]:
        inputs, labels = batch.inputs, batch.labels  # (batch, time)
        counted, is_real = labels != NO_LOSS, (batch.source != PAD).long()
        sources = {"input_ids": batch.source, "attention_mask": is_real}
        if batch.is_static:
            # transformers reads back any mask that it makes itself, to see if it can do without.
            earlier = inputs.new_ones(1, 1, inputs.shape[1], inputs.shape[1]).tril()
            sources["attention_mask"] = is_real[:, None, None].log()  # (batch, 1, 1, time)
            sources["decoder_attention_mask"] = earlier.log()
        if self.fast_path:
            losses = self.fast_path.piece_losses(sources, inputs, labels, smoothing)
            return losses.sum(1), counted.sum(1)
        # (batch, time, symbols)
        logits = self.network(**sources, decoder_input_ids=inputs, use_cache=False).logits
        scores = logits.float().masked_fill_(self._untrainable, IMPOSSIBLE).log_softmax(-1)
        losses = nll_loss(scores.flatten(0, 1), labels.flatten(), reduction="none").view_as(labels)
        if smoothing:
            uniform = ~self._untrainable / (~self._untrainable).sum()
            losses = (1 - smoothing) * losses - smoothing * (scores * uniform).sum(-1) * counted
        return losses.sum(1), counted.sum(1)

    def example_to_score(self, pair: Pair) -> Example:
        """A side that is too long to train on is cut."""
        return self.example(Pair(*(ids[: MOST_TRAINING_PIECES - 1] for ids in pair)))

    @torch.inference_mode()
    def embed(self, sources: Sentences, tags: int) -> Floats:
        vectors = np.empty((len(sources), self.width), np.float32)
        skipped = len(self.controls.before_source) + tags
        for rows in by_length(list(map(len, sources)), self.batch_tokens):
            inputs = self.encoder_input([sources[row] for row in rows])
            states = self.network.get_encoder()(**inputs).last_hidden_state
            real = states * inputs["attention_mask"].unsqueeze(-1)  # (batch, time, width)
            vectors[rows] = normalize(real[:, skipped:].sum(dim=1)).cpu().numpy()
        return vectors

    def ctranslate2_spec(self, encoder_only: bool = False) -> Any | None:
        return converted_spec(self._current(), encoder_only)

    def encoder_input(self, sources: Sentences) -> dict[str, torch.Tensor]:
        ids = self.padded(list(map(self.controls.source, sources)))
        return {"input_ids": ids, "attention_mask": (ids != PAD).long()}

    def padded(self, sentences: Sentences) -> torch.Tensor:
        return torch.as_tensor(padded(sentences), device=self.device)
