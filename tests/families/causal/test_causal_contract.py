"""A language model's prompts, loss and greedy output are those of transformers, on both engines."""

from dataclasses import replace

import numpy as np
import pytest
import torch
import transformers

from mtadapt.config.schema.decoding import Decoding
from mtadapt.corpora.corpus import Segment
from mtadapt.decoding.generator_engine import GeneratorEngine
from mtadapt.decoding.torch_engine import TorchEngine
from mtadapt.device import CPU
from mtadapt.encoding.subwords.chat import FIRST_ROW
from mtadapt.encoding.tags import Tagging
from mtadapt.families.causal.adapters import Adapter
from mtadapt.families.causal.model import CausalModel
from mtadapt.models.bundle import Bundle
from mtadapt.models.conversion import convert, spec_of
from mtadapt.models.search import Request
from projects import Project
from tiny_language_models import KINDS, ONLY_IN_TORCH, save_language_model

PIECES = 12


def rows(ids):
    return [id_ - FIRST_ROW for id_ in ids]


class Case:
    """A tiny model with a random adapter, and the same as transformers alone has it."""

    def __init__(self, kind, folder):
        project = Project(folder).tiny()
        files = save_language_model(kind, folder / "model")
        project.configure(systems={"lm": {"direction": "en-fr", "pretrained": str(files)}})
        self.kind, self.bundle = kind, Bundle.open(project.build("models/lm/bundle.json").parent)
        self.chat, framing = self.bundle.chat, self.bundle.framing()
        self.tokeniser = transformers.AutoTokenizer.from_pretrained(files)
        self.network = transformers.AutoModelForCausalLM.from_pretrained(
            files, attn_implementation="eager"
        )
        self.model = self._adapted(self.bundle.load())
        texts = list(zip(project.lines("notes.en"), project.lines("notes.fr"), strict=True))[:5]
        self.pairs = framing.pairs([Segment(pair, 0) for pair in texts], Tagging())
        self.pairs[0] = self.pairs[0].after(framing.prime(self.pairs[1:3]))
        self.prompted = list(map(framing.prompted, self.pairs))
        self.engines = [TorchEngine([self.bundle.family.decoder(self.model, CPU)])]
        if spec := spec_of(self.model):
            convert(spec, folder / "merged")
            self.engines.append(GeneratorEngine(folder / "merged", self.chat))

    def _adapted(self, model):
        factors = {}
        for name, layer in self.network.get_decoder().named_modules():
            if isinstance(layer, torch.nn.Linear):
                down, up = torch.randn(2, layer.in_features), torch.randn(layer.out_features, 2)
                factors[f"model.{name}"] = (0.1 * down, up / 4)
                layer.weight.data += 0.1 * up / 4 @ down
        adapter = replace(Adapter.read(self.bundle.checkpoint), factors=factors)
        return CausalModel(model.base, adapter, CPU)

    @torch.no_grad()
    def piece_scores(self, prompt, answer, engine, in_a_search=False):
        """For the answer and its end. The engines differ in what gets a barred piece's share."""
        ends, is_torch = self.chat.settings.ends, isinstance(engine, TorchEngine)
        logits = self.network(torch.tensor([rows(prompt + answer)])).logits[0, len(prompt) - 1 :]
        if in_a_search and not is_torch:
            logits[:, self.chat.unwritten] = logits[0, ends] = -1e9
        scores = logits.log_softmax(-1)
        end = scores[-1, ends if is_torch or in_a_search else ends[:1]].max()
        return [*scores[range(len(answer)), rows(answer)].tolist(), end.item()]

    def greedy(self, prompt, ends=()):
        written = self.network.generate(
            torch.tensor([rows(prompt)]),
            do_sample=False,
            min_new_tokens=1,
            max_new_tokens=PIECES,
            eos_token_id=[*self.chat.settings.ends, *ends],
            suppress_tokens=self.chat.unwritten,
        )[0, len(prompt) :]
        return [row for row in written.tolist() if row not in self.chat.settings.ends]


@pytest.fixture(scope="module", params=KINDS)
def case(request, tmp_path_factory):
    return Case(request.param, tmp_path_factory.mktemp(request.param))


def test_ctranslate2_runs_what_it_knows_and_torch_the_rest(case):
    is_known = case.kind not in ONLY_IN_TORCH
    assert (case.bundle.converted.exists(), len(case.engines)) == (is_known, 1 + is_known)


def test_a_prompt_and_its_answer_have_the_pieces_that_transformers_gives(case):
    asked, answer = "Translate:\nThe  cœur <b>costs</b> 5 €.", "Le cœur coûte 5 € 心."
    if case.chat.has_template:
        prompt = [{"role": "user", "content": asked}]
        text = case.tokeniser.apply_chat_template(
            prompt, add_generation_prompt=True, tokenize=False, enable_thinking=False
        )
        expected = case.tokeniser(text + answer, add_special_tokens=False).input_ids
    else:
        prompt, answer = asked, f" {answer}"
        expected = case.tokeniser(asked + answer).input_ids
    ours = case.chat.answer_ids(prompt, "", answer)
    assert rows(ours.prompt + ours.answer) == expected
    assert case.chat.decode(ours.answer).strip() == answer.strip()


def test_the_loss_is_that_of_transformers_on_the_translation_alone(case):
    expected = []
    for prompt, answer in case.prompted:
        ids = torch.tensor([[*rows(prompt + answer), case.chat.settings.ends[0]]])
        labels = ids.masked_fill(torch.arange(ids.shape[1]) < len(prompt), -100)
        expected.append(-case.network(ids, labels=labels).loss.item())
    assert case.model.log_probabilities(case.pairs) == pytest.approx(expected, abs=1e-4)


def test_the_greedy_output_is_that_of_generate(case):
    requests = [Request(prompt, PIECES) for prompt, _ in case.prompted]
    expected = [case.greedy(prompt) for prompt, _ in case.prompted]
    assert len(set(map(tuple, expected))) > 1
    for engine in case.engines:
        assert [rows(best.ids) for (best,) in engine.search(requests, Decoding(beam=1))] == expected


def test_a_search_can_stop_at_a_line_break(case, monkeypatch):
    """A random model seldom writes one, so a piece that it does write stands in for it."""
    prompts = [prompt for prompt, _ in case.prompted]
    answers = map(case.greedy, prompts)
    breaks = [next(row for answer in answers for row in answer if row != answer[0])]
    monkeypatch.setattr(case.chat, "line_breaks", breaks)
    monkeypatch.setattr(case.model.chat, "line_breaks", breaks)
    requests = [Request(prompt, PIECES, stops_at_line_break=True) for prompt in prompts]
    for engine in case.engines:
        found = [best for (best,) in engine.search(requests, Decoding(beam=1))]
        assert [rows(best.ids) for best in found] == [case.greedy(p, breaks) for p in prompts]
        assert any(best.is_finished and rows(best.ids[-1:]) == breaks for best in found)


@pytest.mark.parametrize("beam", [1, 3])
def test_each_hypothesis_has_the_score_of_transformers_and_keeps_its_limit(case, beam):
    requests = [Request(prompt, 3 + 2 * (n % 2)) for n, (prompt, _) in enumerate(case.prompted)]
    for engine in case.engines:
        found = engine.search(requests, Decoding(beam=beam, length_penalty=0.6))
        for request, hypotheses in zip(requests, found, strict=True):
            assert len({tuple(hypothesis.ids) for hypothesis in hypotheses}) == beam
            for ids, log_probability, is_finished in hypotheses:
                assert len(ids) < request.limit if is_finished else len(ids) == request.limit
                scores = case.piece_scores(request.source, ids, engine, in_a_search=True)
                assert log_probability == pytest.approx(sum(scores[: request.limit]), abs=5e-3)


def test_given_answers_get_the_scores_of_transformers(case):
    pairs = case.prompted
    for engine in case.engines:
        for pair, scores in zip(pairs, engine.piece_scores(pairs), strict=True):
            np.testing.assert_allclose(scores, case.piece_scores(*pair, engine), atol=2e-3)
