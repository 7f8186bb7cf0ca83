"""Sentence models that int8 does not suit are refused. They are tiny, with random weights."""

import string

import pytest
import torch
import transformers

from mtadapt.errors import UserError
from mtadapt.retrieval.sentence_models import SentenceEmbedder

PIECES = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *string.ascii_lowercase]
PIECES += [f"##{letter}" for letter in string.ascii_lowercase]
SIZES = {"hidden_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2}


def tiny(kind):
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(kind, vocab_size=len(PIECES), **SIZES)
    return transformers.AutoModel.from_config(config).requires_grad_(False)


def embedder_of(network, folder):
    network.save_pretrained(folder)
    transformers.BertTokenizer({piece: n for n, piece in enumerate(PIECES)}).save_pretrained(folder)
    return SentenceEmbedder(folder)


def test_a_line_gets_its_own_tokens_in_a_padded_batch(tmp_path):
    embedder, texts = embedder_of(tiny("bert"), tmp_path), ["ab", "a far longer line", ""]
    exact = list(embedder.with_tokens(texts))
    embedder.use_int8(1)
    for before, after in zip(exact, embedder.with_tokens(texts), strict=True):
        assert after[1].shape == before[1].shape
        assert 0 < abs(after[1] - before[1]).max() < 0.1


def test_another_architecture_is_refused(tmp_path):
    with pytest.raises(UserError, match="built on BERT, not on mpnet"):
        embedder_of(tiny("mpnet"), tmp_path).use_int8(1)


def test_a_model_that_rounding_ruins_is_refused(tmp_path):
    """One huge unit, which the next layer ignores, leaves no bits for the others."""
    network = tiny("bert")
    layer = network.encoder.layer[0]
    layer.intermediate.dense.bias[0], layer.output.dense.weight[:, 0] = 1e4, 0
    layer.output.dense.weight *= 100
    with pytest.raises(UserError, match="int8 changes this sentence model too much"):
        embedder_of(network, tmp_path).use_int8(1)
