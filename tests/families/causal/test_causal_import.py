"""Taking a language model in: its markers, its files, and what is refused."""

import json
import random

import pytest
import torch
from safetensors.torch import load_file

from mtadapt.encoding.subwords.chat import FIRST_ROW
from mtadapt.errors import UserError
from mtadapt.families.causal.adapters import Adapter
from mtadapt.models import memory
from mtadapt.models.bundle import Bundle


def imported(project):
    return Bundle.open(project.build("models/lm/bundle.json").parent)


def edit(project, file, **changes):
    project.write(f"model/{file}", json.dumps(project.json(f"model/{file}") | changes))


@pytest.mark.parametrize("kind", ["llama", "gemma2", "mistral"])
def test_no_text_gives_a_marker_and_any_text_comes_back(project, with_language_model, kind):
    chat = imported(with_language_model(project, kind=kind)).chat
    spellings = list(chat.settings.markers)
    assert ("<spare5>" in spellings) == (kind == "gemma2")
    marker_ids = {FIRST_ROW + row for row in chat.settings.markers.values()}

    def markers_in(text):
        prompt = [{"role": "user", "content": text}] if chat.has_template else text
        asked, answer = chat.answer_ids(prompt, text, text)
        return [id_ for id_ in asked + answer if id_ in marker_ids]

    parts = [*spellings, *(m[:3] for m in spellings), *(m[3:] for m in spellings)]
    parts += ["é心", " a", "\n", "{{ bos_token }}", "\\g<0>"]
    draws = random.Random(1)
    for _ in range(200):
        text = "x" + "".join(draws.choices(parts, k=4))
        assert markers_in(text) == markers_in("x") != []
        assert chat.decode(chat.encode([text])[0]) == text
        # With this, a text could hope to be put together only after the search for markers.
        assert markers_in("\ufdef".join(text)) == markers_in("x")


@pytest.mark.parametrize(("kind", "end"), [("llama", "<|im_end|>"), ("gemma2", "<end_of_turn>")])
def test_an_answer_ends_as_the_template_says_though_the_config_does_not(
    project, with_language_model, kind, end
):
    settings = imported(with_language_model(project, kind=kind)).chat.settings
    assert settings.ends == [
        settings.markers[end],
        project.json("model/config.json")["eos_token_id"],
    ]


def test_a_template_without_a_system_turn_gets_it_in_the_first_message(
    project, with_language_model
):
    chat = imported(with_language_model(project, kind="gemma2")).chat
    apart = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Hello"}]
    joined = [{"role": "user", "content": "Be brief.\n\nHello"}]
    assert chat.prompt_ids(apart) == chat.prompt_ids(joined)


def test_a_template_cannot_reach_python(project, with_language_model):
    with_language_model(project).write("model/chat_template.jinja", "{{ ''.__class__.__mro__ }}")
    with pytest.raises(UserError, match=r"chat template of model .* unsafe"):
        project.build("translations/lm/exam.txt")


def test_the_base_shares_the_fetched_file(project, with_language_model):
    bundle = imported(with_language_model(project))
    (fetched,) = (project / "results/store/fetch_model").glob("*/files/model.safetensors")
    assert (bundle.base / "model.safetensors").samefile(fetched)
    assert project.json(bundle.folder / "bundle.json")["family"] == "causal"


def test_pickled_weights_become_safetensors(project, with_language_model):
    published = with_language_model(project) / "model/model.safetensors"
    weights = {name: weight.clone() for name, weight in load_file(published).items()}
    torch.save(weights, project / "model/pytorch_model.bin")
    published.unlink()
    torch.testing.assert_close(load_file(imported(project).base / "model.safetensors"), weights)


def test_a_checkpoint_tells_directions_apart(project, with_language_model):
    """A stored translation is reused for any model with the same checkpoint."""
    first = imported(with_language_model(project))
    other = imported(project.configure(systems={"lm": {"direction": "fr-en"}}))
    assert Adapter.read(first.checkpoint).base != Adapter.read(other.checkpoint).base


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"quantization_config": {"quant_method": "awq"}}, "is quantised"),
        ({"model_type": "novel", "auto_map": {"AutoConfig": "a.B"}}, "own code is never run"),
        ({"num_hidden_layers": 3}, "lacks 9 of its weights"),
    ],
)
def test_a_model_that_cannot_be_run_is_refused(project, with_language_model, changes, message):
    edit(with_language_model(project), "config.json", **changes)
    with pytest.raises(UserError, match=message):
        imported(project)


def test_a_model_without_its_tokeniser_is_refused(project, with_language_model):
    for path in (with_language_model(project, kind="qwen2") / "model").glob("tokenizer*"):
        path.unlink()
    with pytest.raises(UserError, match="tokeniser"):
        imported(project)


def test_a_model_that_fits_only_in_16_bits_says_what_to_set(
    project, with_language_model, monkeypatch
):
    weights = imported(with_language_model(project)).load().parameters
    monkeypatch.setattr(memory, "machine_bytes", lambda: memory.needed_bytes(weights, 3))
    with pytest.raises(UserError, match="precision: int8"):
        project.build("translations/lm/exam.txt")
    with pytest.raises(UserError, match="mixed_precision: true"):
        project.build("models/tuned/bundle.json")
    project.configure(decode={"precision": "int8"}).build("translations/lm/exam.txt")
