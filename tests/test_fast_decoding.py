"""The fused ensemble finds what fairseq's own finds."""

import pytest
import torch

from mtadapt.encoding.symbols import EOS, Symbols
from mtadapt.nmt.arguments import model_arguments, parse
from mtadapt.nmt.fairseq_engine import FairseqEngine
from mtadapt.nmt.models import Task
from mtadapt.nmt.settings import Architecture, Sampling, Search

PRE_NORM = Architecture(2, 2, 16, 32, 2, True, "none")
POST_NORM = Architecture(1, 3, 24, 32, 4, False, "none")
HYBRID = Architecture(2, 1, 16, 32, 2, True, "none", recurrent_layers=1, chunk_size=4)


def untrained(architecture):
    arguments = parse(model_arguments(architecture), {})
    model = Task(arguments, Symbols(*[list("abcdefghijkl")] * 2)).build_model(arguments).eval()
    # So that sentences end at different steps.
    model.decoder.output_projection.weight.data[EOS] *= 2
    return model


@pytest.mark.parametrize("members", [[POST_NORM], [HYBRID], [PRE_NORM, POST_NORM, HYBRID]])
@pytest.mark.parametrize("search", [Search(4), Search(3), Search(1, sampling=Sampling(0.8, 1))])
@pytest.mark.parametrize("longest_prefix", [0, 3])
def test_hypotheses_and_scores_equal_fairseqs(members, search, longest_prefix):
    torch.manual_seed(0)
    models = list(map(untrained, members))
    sources = [torch.randint(4, 12, (n,)).tolist() for n in range(1, 17)]
    prefixes = [source[: min(n % 4, longest_prefix)] for n, source in enumerate(sources)]
    ours, theirs = (
        [
            (hypothesis["tokens"], hypothesis["score"])
            for beam in FairseqEngine(models, fast).beams(sources, prefixes, search, 20)
            for hypothesis in beam
        ]
        for fast in (True, False)
    )
    torch.testing.assert_close(ours, theirs)
    assert len({len(tokens) for tokens, _ in theirs}) > 2
