"""The int8 copy of a model scores as the model does."""

import ctranslate2
import numpy as np
import pytest
import torch

from mtadapt.encoding.symbols import Symbols
from mtadapt.families.fairseq.arguments import model_arguments, parse
from mtadapt.families.fairseq.building import Task
from mtadapt.families.fairseq.conversion import translator_spec
from mtadapt.models.conversion import convert
from small_models import sized

PIECES = ["<s>", "<pad>", "</s>", "<unk>", *(f"piece{n}" for n in range(60))]


@pytest.mark.parametrize(("tie", "outlier"), [("none", 1), ("decoder", 1), ("all", 1), ("all", 50)])
def test_log_probabilities_stay_close(tmp_path, tie, outlier):
    torch.manual_seed(0)
    symbols = Symbols(PIECES, PIECES)
    arguments = parse(model_arguments(sized(2, 2, 64, 129, 2, pre_norm=tie == "all", tie=tie)), {})
    model = Task(arguments, symbols).build_model(arguments).eval()
    if outlier > 1:
        # As in T5, one unit of the last layer is huge, and its output weights are small.
        model.decoder.layer_norm.weight.data[0] *= outlier
        model.decoder.output_projection.weight.data[:, 0] /= outlier
    convert(translator_spec(model), tmp_path / "exact")
    convert(translator_spec(model), tmp_path / "rounded", int8=True)
    sentences = np.random.default_rng(0).choice(PIECES[4:], (20, 12)).tolist()
    exact, rounded = (
        ctranslate2.Translator(str(tmp_path / name), intra_threads=1)
        for name in ("exact", "rounded")
    )
    assert rounded.compute_type == "int8_float32"
    scores = [
        np.array([result.log_probs for result in each.score_batch(sentences, sentences[::-1])])
        for each in (exact, rounded)
    ]
    # Where products overflow, this is 0.2.
    assert 0 < np.abs(scores[0] - scores[1]).mean() < 0.03
