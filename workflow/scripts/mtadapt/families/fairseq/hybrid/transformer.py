"""A fairseq Transformer whose first encoder layers have an ON-LSTM in place of self-attention."""

from argparse import ArgumentParser, Namespace
from typing import Any

from torch import Tensor, nn

from mtadapt.families.fairseq.compat import fairseq
from mtadapt.families.fairseq.hybrid.on_lstm import OrderedNeurons

ARCHITECTURE = "hybrid_transformer"
_Stock: Any = fairseq.models.transformer.TransformerModel


class InPlaceOfAttention(nn.Module):
    def __init__(self, recurrence: OrderedNeurons) -> None:
        super().__init__()
        self.recurrence = recurrence

    def forward(
        self, query: Tensor, key_padding_mask: Tensor | None, **_: Any
    ) -> tuple[Tensor, None]:
        # fairseq gives no mask to a batch without padding.
        is_real = (
            query.new_ones(query.shape[:2]) if key_padding_mask is None else ~key_padding_mask.T
        )
        return self.recurrence(query, is_real), None


class HybridTransformer(_Stock):  # type: ignore[misc]
    @classmethod
    def add_args(cls, parser: ArgumentParser) -> None:
        super().add_args(parser)
        parser.add_argument("--recurrent-layers", type=int)
        parser.add_argument("--chunk-size", type=int)
        parser.add_argument("--directions", type=int, choices=[1, 2])

    @classmethod
    def build_model(cls, args: Namespace, task: Any) -> Any:
        model = super().build_model(args, task)
        for layer in model.encoder.layers[: args.recurrent_layers]:
            layer.self_attn = InPlaceOfAttention(
                OrderedNeurons(args.encoder_embed_dim, args.chunk_size, args.directions > 1)
            )
        return model


fairseq.models.register_model(ARCHITECTURE)(HybridTransformer)
fairseq.models.register_model_architecture(ARCHITECTURE, ARCHITECTURE)(
    fairseq.models.transformer.base_architecture
)
