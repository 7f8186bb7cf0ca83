"""The published SmolLM2-135M-Instruct, downloaded by its name."""

import pytest
import torch
import transformers

from mtadapt.config.schema.decoding import Decoding
from mtadapt.decoding.generator_engine import GeneratorEngine
from mtadapt.encoding.subwords.chat import FIRST_ROW
from mtadapt.models.bundle import Bundle
from mtadapt.models.search import Request
from projects import OFFLINE, Project

NAME = "HuggingFaceTB/SmolLM2-135M-Instruct"
MEMORY = {
    'could not open file "%s"': "n'a pas pu ouvrir le fichier « %s »",
    "the table is empty": "la table est vide",
    "the index is too large": "l'index est trop grand",
}
EXAM = {"the index is empty": "l'index est vide"}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("smollm"))
    for name, pairs in (("memory", MEMORY), ("exam", EXAM)):
        project.write(f"{name}.tsv", "".join(f"{en}\t{fr}\n" for en, fr in pairs.items()))
    return project.configure(
        OFFLINE,
        direction="en-fr",
        corpora={"memory": {"path": "memory.tsv"}, "exam": {"path": "exam.tsv", "role": "test"}},
        systems={
            "lm": {"pretrained": NAME, "decode": {"beam": 1}},
            "shown": {"like": "lm", "priming": {"m": 2, "store": ["memory"]}},
        },
    )


def test_it_answers_a_chat_as_generate_does(project):
    bundle = Bundle.open(project.build("models/lm/bundle.json").parent)
    tokeniser = transformers.AutoTokenizer.from_pretrained(NAME)
    network = transformers.AutoModelForCausalLM.from_pretrained(NAME, dtype=torch.float32)
    chats = [[{"role": "user", "content": f"Translate into French: {line}"}] for line in MEMORY]
    requests = [Request(bundle.chat.prompt_ids(chat), 8) for chat in chats]
    found = GeneratorEngine(bundle.converted, bundle.chat).search(requests, Decoding(beam=1))
    for chat, request, (best,) in zip(chats, requests, found, strict=True):
        inputs = tokeniser.apply_chat_template(
            chat, add_generation_prompt=True, return_tensors="pt"
        )
        assert [id_ - FIRST_ROW for id_ in request.source] == inputs.input_ids[0].tolist()
        written = network.generate(**inputs, do_sample=False, max_new_tokens=8)
        expected = tokeniser.decode(written[0, len(request.source) :], skip_special_tokens=True)
        assert bundle.chat.decode(best.ids) == expected


def test_it_takes_its_wording_from_a_match(project):
    (translation,) = project.lines(project.build("translations/shown/exam.txt"))
    assert translation.endswith(" est vide")
