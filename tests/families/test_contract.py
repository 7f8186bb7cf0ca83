"""What every family owes: its toolkit's own loss and greedy output, from CTranslate2 too."""

from argparse import Namespace

import numpy as np
import pytest
import torch

from mtadapt.config.schema.decoding import Decoding
from mtadapt.corpora.corpus import Segment
from mtadapt.decoding.ctranslate2_engine import CTranslate2Engine
from mtadapt.decoding.encoder import CTranslate2Encoder
from mtadapt.encoding.framing import Pair
from mtadapt.encoding.tags import Tagging
from mtadapt.families.fairseq.compat import fairseq
from mtadapt.models.bundle import Bundle
from mtadapt.models.conversion import convert
from projects import Project
from tiny_pretrained import KINDS, Reference, save_tiny

PIECES = 12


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
        self.pairs = bundle.framing().pairs([Segment(own, 0) for own in self.texts], Tagging())
        self.sources = [pair.source for pair in self.pairs]
        self.model, self.symbols = bundle.load(), bundle.vocabulary.symbols(bundle.langs)
        self.engines = {
            "own": bundle.family.engine([self.model], None),
            "ctranslate2": CTranslate2Engine(bundle.converted, self.symbols, 0, 1),
        }


@pytest.fixture(scope="module", params=["fairseq", *KINDS])
def case(request, tmp_path_factory):
    return Case(request.param, tmp_path_factory.mktemp(request.param))


def test_the_loss_is_the_toolkits_own(case):
    expected = [case.reference.log_probability(*texts) for texts in case.texts]
    assert case.model.log_probabilities(case.pairs) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("engine", ["own", "ctranslate2"])
def test_the_greedy_output_is_the_toolkits_own(case, engine):
    found = case.engines[engine].translate(case.sources, Decoding(beam=1), [PIECES] * 5)
    expected = [case.reference.greedy(source, PIECES) for source, _ in case.texts]
    assert [[case.symbols.target[id_] for id_ in ids] for ids in found] == expected
    assert all(expected)


def test_both_engines_continue_a_prime_alike(case):
    prime = case.bundle.framing().prime(case.pairs[:1])
    sources, prefixes = zip(*(Pair(ids, []).after(prime) for ids in case.sources), strict=True)
    own, converted = (
        engine.continue_prefixes(sources, prefixes, Decoding(beam=1), PIECES)
        for engine in case.engines.values()
    )
    assert own == converted
    assert own != case.engines["own"].translate(case.sources, Decoding(beam=1), [PIECES] * 5)


def test_the_converted_encoder_gives_the_same_embeddings(case, tmp_path):
    convert(case.model.ctranslate2_spec(encoder_only=True), tmp_path / "encoder")
    converted = CTranslate2Encoder(tmp_path / "encoder", case.symbols.source, 1)
    ours = case.model.embed(case.sources, 1)
    np.testing.assert_allclose(converted.embed(case.sources, 1), ours, atol=1e-4)
    assert not np.allclose(ours[0], ours[1], atol=1e-3)


def test_the_longest_input_and_output_fit(case):
    source, prefix = (case.sources[0] * 520)[:520], (case.pairs[0].target * 384)[:384]
    (found,) = case.engines["ctranslate2"].continue_prefixes(
        [source], [prefix], Decoding(beam=1), 554
    )
    assert len(found) <= 554
    assert np.isfinite(case.model.log_probabilities([Pair(source, prefix * 2)])).all()
