"""The torch search, on a decoder-only model so small that every translation can be listed."""

import math
from collections import Counter
from itertools import product

import pytest
import torch

from mtadapt.config.schema.decoding import Decoding, Sampling
from mtadapt.decoding import beam_search
from mtadapt.decoding.beam_search import BeamSearch, highest
from mtadapt.decoding.torch_engine import TorchEngine
from mtadapt.encoding.framing import Pair
from mtadapt.encoding.symbols import BOS, EOS, PAD, UNK
from mtadapt.models.search import Request

SYMBOLS, WORDS = 7, (4, 5, 6)
REQUESTS = [
    Request([4, 5], 3),
    Request([6], 2, prefix=[5, PAD]),
    Request([5, 5, 6], 3, prefix=[4], barred=(UNK, 4)),
    Request([4], 1),
]


class Recurrent:
    """Reads the source and then its own output, as one sequence."""

    name, batch_tokens, unwritten = "recurrent", 100, (BOS, PAD)

    def __init__(self, seed, device="cpu"):
        random = torch.Generator().manual_seed(seed)
        self.table = torch.randn(SYMBOLS, SYMBOLS, generator=random).to(device)
        self.device = self.table.device

    def state(self, ids):
        return sum(self.table[id_] * 0.7**age for age, id_ in enumerate(reversed(ids)))

    def start(self, sources, beam):
        self.states = torch.stack(list(map(self.state, sources))).repeat_interleave(beam, 0)
        return self

    def step(self, written):
        if written.shape[1]:
            self.states = 0.7 * self.states + self.table[written[:, -1]]
        return self.states.clone()

    def reorder(self, rows):
        self.states = self.states[rows]


def piece_scores(models, context, ids, barred=()):
    scores = []
    for place, id_ in enumerate(ids):
        shares = sum(model.state([*context, *ids[:place]]).softmax(0) for model in models)
        shares[list(barred)] = 0
        scores.append(math.log(shares[id_] / shares.sum()))
    return scores


@pytest.mark.parametrize("seeds", [[0], [1, 2]])
@pytest.mark.parametrize("penalty", [0, 1, 2])
def test_a_wide_beam_ranks_every_translation_as_brute_force_does(seeds, penalty):
    models = list(map(Recurrent, seeds))
    found = TorchEngine(models).search(REQUESTS, Decoding(beam=64, length_penalty=penalty))
    for request, hypotheses in zip(REQUESTS, found, strict=True):
        words = [word for word in WORDS if word not in request.barred]
        lengths = range(0 if request.prefix else 1, request.limit + 1)
        scores = {
            ids: piece_scores(
                models, [*request.source, *request.prefix], [*ids, EOS], request.barred
            )
            for length in lengths
            for ids in product(words, repeat=length)
        }
        ranked = sorted(scores, key=lambda ids: -sum(scores[ids]) / (len(ids) + 1) ** penalty)
        assert [tuple(hypothesis.ids) for hypothesis in hypotheses] == ranked
        for hypothesis, ids in zip(hypotheses, ranked, strict=True):
            assert hypothesis.is_finished == (len(ids) < request.limit)
            expected = sum(scores[ids][: hypothesis.pieces])
            assert hypothesis.log_probability == pytest.approx(expected, abs=1e-4)


def test_given_targets_are_scored_piece_by_piece():
    models, pairs = [Recurrent(1), Recurrent(2)], [Pair([4, 5], [6, 6, 4]), Pair([6], [])]
    for pair, scores in zip(pairs, TorchEngine(models).piece_scores(pairs), strict=True):
        expected = piece_scores(models, pair.source, [*pair.target, EOS])
        assert scores == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("beam", [1, 3])
def test_idle_steps_of_sentences_that_are_done_change_nothing(monkeypatch, beam):
    requests = [Request(ids, 2 + n % 9) for n, ids in enumerate(product(WORDS, repeat=3))]
    model = Recurrent(3)
    model.table[:, EOS] = torch.linspace(-1, 1.5, SYMBOLS)
    engine = TorchEngine([model])
    expected = engine.search(requests, Decoding(beam=beam))
    monkeypatch.setitem(beam_search.STEPS_BETWEEN_LOOKS, "cpu", 4)
    assert engine.search(requests, Decoding(beam=beam)) == expected
    assert {best.is_finished for best, *_ in expected} == {True, False}


@pytest.mark.parametrize("decoding", [Decoding(), Decoding(beam=1, sampling=Sampling(top_k=3))])
def test_a_step_reads_no_value_back(decoding):
    """A tensor on the meta device has no values to read."""
    decoder = Recurrent(0, "meta")
    search = BeamSearch(decoder, REQUESTS[:2], decoding, None)
    for step in range(5):
        rows = search.advance(step)
        decoder.reorder(rows.flatten())
    assert rows.is_meta and rows.shape == (2, decoding.beam)


def test_samples_follow_the_tempered_model_and_their_seed():
    model = Recurrent(0)

    def drawn(seed):
        decoding = Decoding(beam=1, sampling=Sampling(temperature=2, seed=seed))
        found = TorchEngine([model]).search([Request([4], 1)] * 2000, decoding)
        return [hypothesis.ids[0] for (hypothesis,) in found]

    first = drawn(1)
    assert first == drawn(1) != drawn(2)
    shares = (model.state([4])[list(WORDS)] / 2).softmax(0).tolist()
    assert [Counter(first)[word] / 2000 for word in WORDS] == pytest.approx(shares, abs=0.03)


def test_a_model_that_has_diverged_still_gets_an_answer():
    model = Recurrent(0)
    model.table.fill_(math.nan)
    assert all(TorchEngine([model]).search(REQUESTS, Decoding()))


@pytest.mark.parametrize("columns", [20, 576, 4001, 16_256])
def test_the_highest_values_are_those_of_topk(columns):
    torch.manual_seed(columns)
    table = torch.randperm(9 * columns).view(9, columns).float()
    # All in one block; all beyond the last whole block; few that are possible at all.
    table[0, :12] += table.numel()
    table[1, -12:] += table.numel()
    table[2, 8:] = -math.inf
    torch.testing.assert_close(highest(table, 8), tuple(table.topk(8)))
