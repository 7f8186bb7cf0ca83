"""Count what LoRA holds on a card for a 9B model, on tensors that have shapes and no values.

python -m benchmarks.real_models.lora_memory
"""

import weakref
from typing import Any

import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from mtadapt.config.schema.training import Lora
from mtadapt.families.causal.model import BATCH_TOKENS
from mtadapt.models.limits import MOST_TRAINING_PIECES
from mtadapt.models.transformers_library import transformers
from mtadapt.training.lora import add_lora

# A Llama of 9.15 billion weights, with a vocabulary as large as EuroLLM's
SHAPE = {"num_hidden_layers": 42, "hidden_size": 4096, "intermediate_size": 12288}
SHAPE |= {"num_attention_heads": 32, "num_key_value_heads": 8, "vocab_size": 128_000}
# In float32: a weight, its gradient, Adam's two moments, and its move.
BYTES_PER_TRAINED_WEIGHT = 20


class Counter(TorchDispatchMode):
    """Adds up the storages that operations have made, for as long as each lives."""

    def __init__(self, uncounted: list[torch.Tensor]) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._uncounted = weakref.WeakSet(tensor.untyped_storage() for tensor in uncounted)
        self._alive = weakref.WeakSet[torch.UntypedStorage]()
        self.peak = 0

    def __torch_dispatch__(self, operation: Any, _: Any, args: Any = (), kwargs: Any = None) -> Any:
        result = operation(*args, **(kwargs or {}))
        for tensor in tree_leaves(result):
            if isinstance(tensor, torch.Tensor) and tensor.untyped_storage() not in self._uncounted:
                self._alive.add(tensor.untyped_storage())
        self.peak = max(self.peak, sum(storage.nbytes() for storage in self._alive))
        return result


def main() -> None:
    """The worst batch: every piece is scored, and attention holds its whole table."""
    with torch.device("meta"):
        network = transformers.LlamaForCausalLM(transformers.LlamaConfig(**SHAPE))
        frozen = network.num_parameters()
        add_lora(network, Lora().rank)
        ids = torch.zeros(BATCH_TOKENS["cuda"] // MOST_TRAINING_PIECES, MOST_TRAINING_PIECES).long()
        hides_nothing = torch.zeros(1, 1, *[MOST_TRAINING_PIECES] * 2, dtype=torch.bfloat16)
    network.to(torch.bfloat16).train().activation_checkpointing_enable()
    with Counter(list(network.parameters())) as states:
        logits = network(ids, attention_mask=hides_nothing, use_cache=False).logits.flatten(0, 1)
        loss = torch.nn.functional.cross_entropy(logits.float(), ids.flatten())
        del logits
        loss.backward()  # type: ignore[no-untyped-call]
    parts = {
        f"{frozen / 1e9:.2f} billion frozen weights": 2 * frozen,
        "LoRA and Adam": (network.num_parameters() - frozen) * BYTES_PER_TRAINED_WEIGHT,
        f"states of {ids.numel():,} pieces": states.peak,
    }
    for name, size in (parts | {"in all": sum(parts.values())}).items():
        print(f"{size / 2**30:5.1f} GiB  {name}")


if __name__ == "__main__":
    main()
