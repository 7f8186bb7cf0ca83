"""The published t5-small, downloaded by its name."""

import re

import pytest
import sacrebleu
import transformers

from projects import Project, synthetic
from tiny_pretrained import PROMPT

NAME = "google-t5/t5-small"
DOSES = [
    "The difference was significant (p < 0.05).",
    "Patients aged ≥ 65 years received 20 µg a day.",
    "The mean age was 45 ± 12 years.",
    "We injected 10⁶ cells.",
]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("t5")).tiny(
        corpora={
            "medical": synthetic("medical", 30, 4),
            "clinic": synthetic("medical", 1, 6, role="dev"),
        },
        training={"max_updates": 12, "validate_every": 12},
        systems={
            "t5": {"direction": "en-fr", "pretrained": NAME},
            "tuned": {"from": "t5", "train": ["medical"], "dev": ["clinic"]},
        },
    )
    project.write_sample("exam", 3, 3)
    project.snakemake("results/scores/t5/exam.json")
    return project


def test_it_translates_as_generate_does(project):
    tokeniser = transformers.AutoTokenizer.from_pretrained(NAME)
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(NAME)
    inputs = tokeniser(
        [PROMPT + line for line in project.lines("exam.en")], padding=True, return_tensors="pt"
    )
    output = model.generate(**inputs, num_beams=4, early_stopping=True, max_new_tokens=100)
    theirs = tokeniser.batch_decode(output, skip_special_tokens=True)
    assert (
        sacrebleu.corpus_bleu(project.lines("results/translations/t5/exam.txt"), [theirs]).score
        > 95
    )
    scores = project.json("results/scores/t5/exam.json")
    assert scores["bleu"] > 20 and scores["unaudited_pretraining"] == NAME


def test_its_commit_and_licence_are_on_record(project):
    origin = project.json("results/models/t5/bundle.json")["pretrained"]
    assert re.fullmatch("[0-9a-f]{40}", origin["commit"]) and origin["licence"] == "apache-2.0"


def test_it_carries_over_the_signs_of_doses(project):
    lines = project.mtadapt("translate", "t5", "--lines", input="\n".join(DOSES)).splitlines()
    for line, kept in zip(lines, ["p < 0", "≥ 65", "± 12", "10⁶"], strict=True):
        assert kept in line
    assert "20 µg" in lines[1]


def test_a_letter_that_it_cannot_write_is_reported(project):
    printed = project.mtadapt("translate", "t5", input="Thyroid cancer is rare.")
    assert "a letter that the model needed and cannot write in" in printed


def test_a_child_gains_on_its_domain(project):
    before, after = project.manifest("tuned")["validations"]
    assert after["bleu"] > before["bleu"] + 3
