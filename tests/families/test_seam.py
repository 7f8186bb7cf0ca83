"""A family that shares nothing with fairseq gets every method, with no edit outside its folder."""

from pathlib import Path

import pytest

import mtadapt.families
from mtadapt.errors import UserError

SYSTEMS = {
    "toy": {"like": "mine", "family": "word_table", "training": {"max_updates": 30}},
    "primed": {
        "from": "toy",
        "train": ["notes", "back"],
        "tags": ["bt"],
        "priming": {},
        "decode": {"min_sim": -1},
    },
    "reverse": {"like": "toy", "direction": "fr-en"},
    "pair": {"members": ["toy", "toy"]},
}


@pytest.fixture
def project(project, monkeypatch):
    paths = [*mtadapt.families.__path__, str(Path(__file__).parent)]
    monkeypatch.setattr(mtadapt.families, "__path__", paths)
    project.write_sample("mono", 5, 2)
    corpora = {
        "mono": {"path": "mono.fr", "langs": ["fr"]},
        "back": {"translate": {"from": ["mono"], "with": "reverse"}},
    }
    return project.tiny(corpora=corpora, systems=SYSTEMS)


def translation(project, system):
    return project.build(f"translations/{system}/exam.txt")


def test_it_trains_back_translates_primes_and_exports(project, tmp_path):
    for system in ("toy", "primed", "pair"):
        path = translation(project, system)
        assert project.json(path.with_suffix(".json"))["engine"] == "word_table"
        assert all(line.endswith(".") for line in project.lines(path))
    assert project.json(translation(project, "primed").with_suffix(".json"))["priming"]["primed"]
    project.export("primed", tmp_path / "out")
    assert "torch" not in (tmp_path / "out/requirements.txt").read_text()
    translated = mtadapt.load(tmp_path / "out").translate(
        (project / "exam.en").read_text(), "lines"
    )
    assert translated == translation(project, "primed").read_text()


def test_its_checkpoint_translates_and_is_fine_tuned(project):
    folder = project.build("models/toy/model.pt").parent
    project.write("copier", str(len(project.lines(folder / "dict.en.txt")) + 4))
    files = {"dictionary": "dict.en.txt", "sentencepiece": "subwords.model"}
    stock = {"checkpoint": "copier", "family": "word_table", "vocabulary": "theirs"}
    project.configure(
        direction="en-fr",
        vocabularies={"theirs": {key: str(folder / name) for key, name in files.items()}},
        systems={"stock": stock, "tuned": {"from": "stock", "train": ["notes"], "dev": ["tune"]}},
    )
    assert project.lines(translation(project, "stock")) == project.lines("exam.en")
    assert project.lines(translation(project, "tuned")) != project.lines("exam.en")


@pytest.mark.parametrize(
    ("recipe", "message"),
    [
        ({"members": ["mine", "toy"]}, "'mine' and 'toy' differ in `family`"),
        ({"from": "mine", "family": "word_table"}, "other.family differs from that of its parent"),
        ({"like": "mine", "family": "farseq"}, "did you mean 'fairseq'"),
    ],
)
def test_families_that_do_not_fit_are_refused(project, recipe, message):
    with pytest.raises(UserError, match=message):
        project.configure(systems={"other": recipe}).plan()
