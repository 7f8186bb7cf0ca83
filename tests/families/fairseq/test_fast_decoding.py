"""The fused ensemble finds what fairseq's own finds."""

import math

import pytest
import torch

from mtadapt.config.schema.decoding import Decoding, Sampling
from mtadapt.encoding.symbols import EOS, Symbols
from mtadapt.families.fairseq.arguments import model_arguments, parse
from mtadapt.families.fairseq.building import Task
from mtadapt.families.fairseq.compat import fairseq
from mtadapt.families.fairseq.engine import FairseqEngine
from mtadapt.families.fairseq.fast.search import highest
from mtadapt.families.fairseq.samples import encoder_input
from small_models import sized

PRE_NORM = sized(2, 2, 16, 32, 2, pre_norm=True, tie="none")
POST_NORM = sized(1, 3, 24, 32, 4, pre_norm=False, tie="none")
HYBRID = sized(2, 1, 16, 32, 2, pre_norm=True, tie="none", recurrent_layers=1, chunk_size=4)


@pytest.fixture(autouse=True)
def _without_separators(monkeypatch):
    """These dictionaries have none, and fairseq's own search would not bar them."""
    monkeypatch.setattr("mtadapt.families.fairseq.fast.search.separator_ids", lambda symbols: [])


def untrained(architecture):
    arguments = parse(model_arguments(architecture), {})
    model = Task(arguments, Symbols(*[list("abcdefghijkl")] * 2)).build_model(arguments).eval()
    # So that sentences end at different steps.
    model.decoder.output_projection.weight.data[EOS] *= 2
    return model


@pytest.mark.parametrize("members", [[POST_NORM], [HYBRID], [PRE_NORM, POST_NORM, HYBRID]])
@pytest.mark.parametrize(
    "search",
    [Decoding(beam=4), Decoding(beam=3), Decoding(beam=1, sampling=Sampling(temperature=0.8))],
)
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


@pytest.mark.parametrize("fast", [True, False])
def test_in_one_batch_each_sentence_ends_as_it_would_alone_at_its_own_limit(fast):
    torch.manual_seed(0)
    models = [untrained(PRE_NORM), untrained(HYBRID)]
    sources = [torch.randint(4, 12, (n,)).tolist() for n in torch.randperm(12) + 1]
    limits = [2 + n % 5 for n in range(len(sources))]
    together = FairseqEngine(models, fast).translate(sources, Decoding(), limits)
    for source, limit, found in zip(sources, limits, together, strict=True):
        stock = fairseq.sequence_generator.SequenceGenerator(
            models, models[0].decoder.dictionary, 4, max_len_b=limit, unk_penalty=math.inf
        )
        ((best, *_),) = stock.generate(models, {"net_input": encoder_input([source])})
        assert [*found, EOS] == best["tokens"].tolist()
    assert len({len(ids) for ids, n in zip(together, limits, strict=True) if len(ids) == n}) > 2


@pytest.mark.parametrize("columns", [20, 576, 4001, 16_256])
def test_the_highest_values_are_those_of_topk(columns):
    torch.manual_seed(columns)
    table = torch.randperm(9 * columns).view(9, columns).float()
    # All in one block; all beyond the last whole block; few that are possible at all.
    table[0, :12] += table.numel()
    table[1, -12:] += table.numel()
    table[2, 8:] = -math.inf
    torch.testing.assert_close(highest(table, 8), tuple(table.topk(8)))
