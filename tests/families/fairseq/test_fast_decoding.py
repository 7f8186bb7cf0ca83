"""Our search finds what fairseq's `SequenceGenerator` finds, on the fast path and off it."""

import math

import pytest
import torch

from mtadapt.config.schema.decoding import Decoding, Sampling
from mtadapt.decoding.torch_engine import TorchEngine
from mtadapt.encoding.symbols import EOS, Symbols
from mtadapt.families.fairseq.arguments import model_arguments, parse
from mtadapt.families.fairseq.building import Task
from mtadapt.families.fairseq.compat import fairseq
from mtadapt.families.fairseq.decoder import FairseqDecoder
from mtadapt.families.fairseq.samples import encoder_input
from mtadapt.models.search import Request
from small_models import sized

PRE_NORM = sized(2, 2, 16, 32, 2, pre_norm=True, tie="none")
POST_NORM = sized(1, 3, 24, 32, 4, pre_norm=False, tie="none")
HYBRID = sized(2, 1, 16, 32, 2, pre_norm=True, tie="none", recurrent_layers=1, chunk_size=4)


@pytest.fixture(autouse=True)
def _without_separators(monkeypatch):
    """These dictionaries have none, and fairseq's own search would not bar them."""
    monkeypatch.setattr("mtadapt.families.fairseq.decoder.separator_ids", lambda symbols: [])


def untrained(architecture):
    arguments = parse(model_arguments(architecture), {})
    model = Task(arguments, Symbols(*[list("abcdefghijkl")] * 2)).build_model(arguments).eval()
    # So that sentences end at different steps.
    model.decoder.output_projection.weight.data[EOS] *= 2
    return model


def generator(models, beam, limit, **options):
    return fairseq.sequence_generator.SequenceGenerator(
        models, models[0].decoder.dictionary, beam, max_len_b=limit, unk_penalty=math.inf, **options
    )


@pytest.mark.parametrize("members", [[POST_NORM], [HYBRID], [PRE_NORM, POST_NORM, HYBRID]])
@pytest.mark.parametrize(("beam", "penalty"), [(4, 1), (3, 0.6), (1, 1)])
def test_in_one_batch_each_request_gets_what_fairseq_finds_for_it_alone(members, beam, penalty):
    torch.manual_seed(0)
    models = list(map(untrained, members))
    sources = [torch.randint(4, 12, (n,)).tolist() for n in torch.randperm(10) + 1]
    requests = [Request(ids, 2 + 5 * (n % 4), ids[: n % 3]) for n, ids in enumerate(sources)]
    expected = []
    for source, limit, prefix, *_ in requests:
        stock = generator(models, beam, len(prefix) + limit, len_penalty=penalty)
        forced = torch.tensor([prefix]) if prefix else None
        (entries,) = stock.generate(
            models, {"net_input": encoder_input([source])}, prefix_tokens=forced
        )
        hypotheses = [
            (entry["tokens"][len(prefix) : -1].tolist(), entry["positional_scores"][len(prefix) :])
            for entry in entries
        ]
        # fairseq would count the prefix in the length.
        hypotheses.sort(key=lambda one: -one[1].sum() / len(one[1]) ** penalty)
        expected += [
            (ids, pytest.approx(scores[:limit].sum().item(), abs=1e-4), len(ids) < limit)
            for ids, scores in hypotheses
        ]
    for is_fast in (True, False):
        engine = TorchEngine([FairseqDecoder(model, is_fast) for model in models])
        found = engine.search(requests, Decoding(beam=beam, length_penalty=penalty))
        assert [tuple(hypothesis) for beam in found for hypothesis in beam] == expected
    assert len({len(ids) for ids, _, _ in expected}) > 2


@pytest.mark.parametrize("top_k", [None, 5])
def test_a_seed_draws_what_it_draws_in_fairseq(top_k):
    torch.manual_seed(0)
    model = untrained(POST_NORM)
    sources = [torch.randint(4, 12, (n,)).tolist() for n in range(1, 17)]
    strategy = fairseq.search.Sampling(model.decoder.dictionary, top_k or -1)
    stock = generator([model], 1, 20, temperature=0.8, search_strategy=strategy)
    torch.manual_seed(7)
    expected = stock.generate([model], {"net_input": encoder_input(sources)})
    decoding = Decoding(beam=1, sampling=Sampling(top_k=top_k, temperature=0.8, seed=7))
    engine = TorchEngine([FairseqDecoder(model, is_fast=True)])
    found = engine.search([Request(source, 20) for source in sources], decoding)
    assert [[*one.ids, EOS] for (one,) in found] == [one["tokens"].tolist() for (one,) in expected]
