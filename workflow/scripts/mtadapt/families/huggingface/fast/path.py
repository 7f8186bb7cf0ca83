"""A network's losses by the fast path."""

from typing import Any

import torch
from torch import Tensor

from mtadapt.encoding.symbols import PAD
from mtadapt.families.huggingface.checkpoints import OUTPUT_BIAS
from mtadapt.families.huggingface.fast.loss import OutputLayer, PieceLosses
from mtadapt.families.huggingface.fast.unpadded import Unpadded
from mtadapt.families.huggingface.trained_weights import TrainedWeights
from mtadapt.models import products


class FastPath:
    def __init__(self, weights: TrainedWeights, untrainable: Tensor, with_numpy: bool) -> None:
        self._network = network = weights.network
        self._unpadded = Unpadded(network, weights.linear_layers)
        self.parts = ["no padding", "fused loss"]
        if with_numpy:
            self.parts.append(products.FAST_PART)
            products.use_numpy_products(network)
        self._layer = OutputLayer(
            getattr(network, OUTPUT_BIAS, None),
            untrainable.nonzero()[:, 0].to(network.device),
            weights.first_trained_row,
            products.numpy_product if with_numpy else torch.matmul,
        )
        # Or each lookup's gradient would be a whole table, nearly all of it zeros.
        for layer in network.modules():
            if isinstance(layer, torch.nn.Embedding) and layer.num_embeddings == len(untrainable):
                layer.sparse = True

    def piece_losses(
        self, sources: dict[str, Tensor], inputs: Tensor, labels: Tensor, smoothing: float
    ) -> Tensor:
        """Give the loss of each of `labels` (batch, time). One under zero does not count."""
        head, seen, counted = self._network.get_output_embeddings(), [], labels >= 0

        def intercept(_: Any, states: tuple[Tensor]) -> Tensor:
            seen.append(states[0][counted])
            return states[0][:, :0].detach()

        is_real = inputs != PAD
        # T5's decoder starts from the padding symbol.
        is_real[:, 0] = True
        batch = self._unpadded.batch(sources["attention_mask"].bool(), is_real)
        with head.register_forward_pre_hook(intercept), batch:
            self._network(**sources, decoder_input_ids=inputs, use_cache=False)
        wanted = labels[counted][:, None]
        losses: Tensor = PieceLosses.apply(seen[0], head.weight, wanted, smoothing, self._layer)  # type: ignore[no-untyped-call]
        return losses.new_zeros(labels.shape).masked_scatter(counted, losses)
