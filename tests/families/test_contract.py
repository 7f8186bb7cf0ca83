"""What every family owes: its toolkit's own loss and greedy output, from CTranslate2 too."""

from argparse import Namespace

import numpy as np
import pytest
import torch

from mtadapt.config.schema.decoding import Decoding
from mtadapt.corpora.corpus import Segment
from mtadapt.decoding.ctranslate2_engine import CTranslate2Engine
from mtadapt.decoding.encoder import CTranslate2Encoder
from mtadapt.decoding.torch_engine import TorchEngine
from mtadapt.device import CPU
from mtadapt.encoding.framing import Pair
from mtadapt.encoding.symbols import EOS, separator_ids
from mtadapt.encoding.tags import Tagging
from mtadapt.families.fairseq.compat import fairseq
from mtadapt.models.bundle import Bundle
from mtadapt.models.conversion import convert
from mtadapt.models.search import Request
from projects import Project
from small_models import fairseq_sample
from tiny_pretrained import KINDS, Reference, save_tiny

PIECES = 12
ENGINES = ["torch", "ctranslate2"]


class FairseqReference:
    """The bundle's checkpoint, as stock fairseq loads and runs it."""

    def __init__(self, bundle):
        self.framing = bundle.framing()
        with torch.serialization.safe_globals([Namespace]):
            (self.model,), _, task = fairseq.checkpoint_utils.load_model_ensemble_and_task(
                [str(bundle.checkpoint)], {"data": str(bundle.folder)}
            )
        self.words = task.target_dictionary
        self.model.eval()

    @torch.no_grad()
    def _scores(self, source, written):
        ids = torch.tensor([[*self.framing.encode([source])[0], self.words.eos()]])
        logits, _ = self.model(
            ids, torch.tensor([ids.shape[1]]), torch.tensor([[self.words.eos(), *written]])
        )
        return logits[0].log_softmax(-1)

    def log_probability(self, source, target):
        (ids,) = self.framing.encode([target], 1)
        wanted = torch.tensor([*ids, self.words.eos()])
        return self._scores(source, ids).gather(1, wanted[:, None]).mean().item()

    def greedy(self, source, pieces):
        written = []
        while len(written) < pieces:
            scores = self._scores(source, written)[-1]
            scores[
                [self.words.pad(), self.words.unk(), *([] if written else [self.words.eos()])]
            ] = -1e9
            if (best := scores.argmax().item()) == self.words.eos():
                break
            written.append(best)
        return [self.words[id_] for id_ in written]


class Case:
    def __init__(self, kind, folder):
        project = Project(folder).tiny()
        project.write_sample("exam", 3, 5)
        if kind != "fairseq":
            stock = {"direction": "en-fr", "pretrained": str(save_tiny(kind, folder / "model"))}
            project.configure(systems={"stock": stock})
        name = "mine" if kind == "fairseq" else "stock"
        self.bundle = bundle = Bundle.open(project.build(f"models/{name}/bundle.json").parent)
        self.reference = (
            FairseqReference(bundle) if kind == "fairseq" else Reference(kind, folder / "model")
        )
        self.texts = list(zip(project.lines("exam.en"), project.lines("exam.fr"), strict=True))[:5]
        self.pairs = bundle.framing().pairs([Segment(texts, 0) for texts in self.texts], Tagging())
        self.sources = [pair.source for pair in self.pairs]
        self.kind = kind
        self.model, self.symbols = bundle.load(), bundle.vocabulary.symbols(bundle.langs)
        self.has_forced_start = kind != "fairseq" and len(self.model.controls.before_target) > 1
        self.engines = {
            "torch": TorchEngine([bundle.family.decoder(self.model, CPU)]),
            "ctranslate2": CTranslate2Engine(bundle.converted, self.symbols),
        }

    def greedy(self, engine, requests):
        return [best.ids for (best,) in self.engines[engine].search(requests, Decoding(beam=1))]

    @torch.no_grad()
    def piece_scores(self, source, target, may_be_empty=True):
        """For the target and an end mark, from one pass of the toolkit's own network."""
        network = self.model.network
        if self.kind == "fairseq":
            logits = network(**fairseq_sample([Pair(source, target)])["net_input"])[0][0]
        else:
            start = self.model.controls.before_target
            inputs = self.model.encoder_input([source])
            logits = network(**inputs, decoder_input_ids=torch.tensor([[*start, *target]])).logits
            logits = logits[0, len(start) - 1 :].masked_fill(self.model.unwritten, -1e9)
        if not may_be_empty:
            logits[0, EOS] = -1e9
        return logits.log_softmax(-1)[range(len(logits)), [*target, EOS]]


@pytest.fixture(scope="module", params=["fairseq", *KINDS])
def case(request, tmp_path_factory):
    return Case(request.param, tmp_path_factory.mktemp(request.param))


def test_the_loss_is_the_toolkits_own(case):
    expected = [case.reference.log_probability(*texts) for texts in case.texts]
    assert case.model.log_probabilities(case.pairs) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("engine", ENGINES)
def test_the_greedy_output_is_the_toolkits_own(case, engine):
    found = case.greedy(engine, [Request(source, PIECES) for source in case.sources])
    expected = [case.reference.greedy(source, PIECES) for source, _ in case.texts]
    assert [[case.symbols.target[id_] for id_ in ids] for ids in found] == expected
    assert all(expected)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("decoding", [Decoding(beam=1), Decoding(beam=3, length_penalty=0.6)])
def test_each_hypothesis_has_the_toolkits_score_and_keeps_its_limit(case, engine, decoding):
    requests = [
        Request(pair.source, 2 + 3 * n, pair.target[: 2 * (n % 3)], barred=())
        for n, pair in enumerate(case.pairs)
    ]
    found = case.engines[engine].search(requests, decoding)
    for (source, limit, prefix, *_), hypotheses in zip(requests, found, strict=True):
        assert len({tuple(hypothesis.ids) for hypothesis in hypotheses}) == decoding.beam
        for ids, log_probability, is_finished in hypotheses:
            assert len(ids) < limit if is_finished else len(ids) == limit
            # At its first step, CTranslate2 gives the end mark's share to the other pieces.
            may_be_empty = engine == "torch" or case.has_forced_start
            scores = case.piece_scores(source, [*prefix, *ids], may_be_empty)[len(prefix) :]
            assert log_probability == pytest.approx(scores[:limit].sum().item(), abs=2e-3)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_search_is_finished_only_if_the_model_writes_the_end_mark(case, engine):
    """With all else barred, the end mark is the likeliest piece, or one word is."""
    source, (word, *_) = case.pairs[0]
    others = tuple(set(range(len(case.symbols.target))) - {word, EOS})
    ending, endless = case.engines[engine].search(
        [Request(source, 5, [word], (*others, word)), Request(source, 5, [word], others)],
        Decoding(beam=1),
    )
    assert [(one.ids, one.is_finished) for one in ending] == [([], True)]
    expected = []
    while len(expected) < 5:
        after_word = case.piece_scores(source, [word, *expected, word])[-2]
        if case.piece_scores(source, [word, *expected])[-1] > after_word:
            break
        expected.append(word)
    assert [(one.ids, one.is_finished) for one in endless] == [(expected, len(expected) < 5)]


@pytest.mark.parametrize("engine", ENGINES)
def test_given_targets_get_the_toolkits_scores(case, engine):
    for pair, scores in zip(case.pairs, case.engines[engine].piece_scores(case.pairs), strict=True):
        np.testing.assert_allclose(scores, case.piece_scores(*pair), atol=1e-3)


def test_both_engines_continue_a_prime_alike(case):
    prime = case.bundle.framing().prime(case.pairs[:1])
    primed = [Request(prime.source + source, PIECES, prime.target) for source in case.sources]
    assert case.greedy("torch", primed) == case.greedy("ctranslate2", primed)
    plain = [Request(source, PIECES) for source in case.sources]
    assert case.greedy("torch", primed) != case.greedy("torch", plain)


def test_the_converted_encoder_gives_the_same_embeddings(case, tmp_path):
    convert(case.model.ctranslate2_spec(encoder_only=True), tmp_path / "encoder")
    converted = CTranslate2Encoder(tmp_path / "encoder", case.symbols.source, 1)
    ours = case.model.embed(case.sources, 1)
    np.testing.assert_allclose(converted.embed(case.sources, 1), ours, atol=1e-4)
    assert not np.allclose(ours[0], ours[1], atol=1e-3)


def test_the_longest_input_and_output_fit(case):
    source, prefix = (case.sources[0] * 520)[:520], (case.pairs[0].target * 384)[:384]
    # Without an end mark, the search must reach the last position.
    request = Request(source, 554, prefix, barred=(EOS, *separator_ids(case.symbols.target)))
    ((found,),) = case.engines["ctranslate2"].search([request], Decoding(beam=1))
    assert (len(found.ids), found.is_finished) == (554, False)
    assert np.isfinite(case.model.log_probabilities([Pair(source, prefix * 2)])).all()
