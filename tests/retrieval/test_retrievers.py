"""Each retriever from the config to an export, with a model that is trained for a moment."""

import json
import shutil

import numpy as np
import pytest

import mtadapt
from mtadapt.corpora.corpus import Corpus
from mtadapt.errors import UserError
from mtadapt.retrieval.neighbours import HIT
from mtadapt.translator.markup.sentences import Sentence
from projects import Project, inner

SENTENCE_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
RETRIEVERS = {"encoder": "encoder", "fuzzy": "fuzzy", "bm25": "bm25", "sentences": SENTENCE_MODEL}


def primed(retriever):
    priming = {"retriever": retriever, "train_min_sim": -1}
    return {"from": "mine", "priming": priming, "decode": {"min_sim": -1}}


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("retrievers"))
    systems = {name: primed(retriever) for name, retriever in RETRIEVERS.items()}
    return project.tiny(
        systems=systems, resources={"shard_keys": 80}, corpora={"notes": {"size": 240}}
    )


@pytest.fixture
def copied(shared, tmp_path):
    folder = shutil.copytree(shared.folder, tmp_path / "copy", symlinks=True)
    return Project(folder).configure(shared.config)


@pytest.mark.parametrize("system", RETRIEVERS)
def test_all_write_the_same_files_and_export_what_the_workflow_does(shared, tmp_path, system):
    hits = np.load(shared.build(f"neighbours/{system}/exam.npy"))
    assert (hits.dtype, hits.shape) == (HIT, (len(shared.lines("exam.en")), 10))
    assert (np.diff(hits["similarity"]) <= 0).all() and hits["row"].max() >= 80
    assert shared.build(f"indexes/{system}/notes.2.npy").exists()
    rows = shared.table(shared.build(f"priming/{system}/exam.tsv"))
    shared.export(system, tmp_path / "out")
    translator = mtadapt.load(tmp_path / "out")
    translated = translator.translate((shared / "exam.en").read_text(), "lines")
    assert translated.splitlines() == [row["output"] for row in rows]
    needed = (tmp_path / "out/requirements.txt").read_text()
    assert ("faiss" not in needed) == (system in ("fuzzy", "bm25"))

    # Unlike a test line, text to translate is primed by its own pair.
    source, target = shared.segments("notes", cleaned=True)[-1].texts
    (sentence,) = inner(translator)._primer.primed([Sentence(source, "US", "")])
    assert inner(translator)._translator.framing.decode(sentence.prime.target) == target


@pytest.mark.parametrize("system", RETRIEVERS)
def test_a_reference_never_reaches_retrieval(copied, system):
    # Cleaning reads the references, to keep them out of training.
    copied.build(f"models/{system}/bundle.json")
    exam = Corpus(copied.build("corpora/exam/lines.tsv").parent)
    (exam.folder / "text.fr").unlink()
    for folder in copied.folder.glob("results/store/*/*exam*"):
        if folder != exam.folder:
            shutil.rmtree(folder)
    assert len(copied.lines(copied.build(f"translations/{system}/exam.txt"))) == exam.lines


def test_a_sentence_model_finds_what_means_the_same(copied):
    copied.write(
        "near.tsv", "The physician was very tired.\tUn.\nThe very tired tyre was flat.\tDeux.\n"
    )
    copied.write("ask.tsv", "A doctor felt exhausted.\tTrois.\n")
    files = {
        "near": {"path": "near.tsv"},
        "ask": {"path": "ask.tsv", "role": "test", "protect": False},
    }
    copied.configure(
        corpora={name: {**keys, "langs": ["en", "fr"]} for name, keys in files.items()},
        cleaning={"max_ratio": None},
        systems={
            "adapted": {
                "from": "mine",
                "adapt": {"to": "ask", "retriever": SENTENCE_MODEL, "store": ["near"], "k": 1},
            }
        },
    )
    (hits,) = np.load(copied.build("neighbours/adapted/train.npy"))
    assert hits["row"].tolist() == [0] and hits["similarity"][0] > 0.6


def test_an_export_builds_its_index_only_once(shared, tmp_path, monkeypatch):
    shared.build("translations/encoder/exam.txt")
    shared.export("encoder", tmp_path / "out")
    translator = mtadapt.load(tmp_path / "out")
    first = translator.translate(shared.lines("exam.en")[0])
    monkeypatch.setattr("mtadapt.retrieval.search.Index.__init__", None)
    assert "model" in vars(translator)
    assert translator.translate(shared.lines("exam.en")[0]) == first


@pytest.mark.parametrize(
    ("modules", "message"),
    [(None, "is no sentence-embedding model"), ([{"type": "own.Module"}], "needs code of its own")],
)
def test_a_folder_that_is_no_safe_sentence_model_is_refused(copied, modules, message):
    copied.write("model/config.json", "{}")
    copied.write("model/model.safetensors", "")
    if modules:
        copied.write("model/modules.json", json.dumps(modules))
    copied.configure(systems={"odd": primed("./model")})
    with pytest.raises(UserError, match=message):
        copied.build("indexes/odd/notes.0.npy")


@pytest.mark.parametrize("content", ["", "\n\n", "Same.\t\n"])
def test_an_empty_memory_is_named(copied, content):
    copied.write("empty.tsv", content)
    copied.configure(
        corpora={"empty": {"path": "empty.tsv", "langs": ["en", "fr"]}},
        systems={"fuzzy": {"decode": {"store": ["empty"]}}},
    )
    with pytest.raises(UserError, match="empty"):
        copied.build("indexes/fuzzy/empty.0.npy")


def test_the_audit_says_how_repetitive_a_memory_is(project):
    memory = ["could not open the file", "the server has shut down", "one two three four five"]
    sets = {
        "near": [
            "could not open the socket",
            "the server shut down",
            "nothing is like it",
            "nor this",
        ],
        "far": ["nothing is like it", "could it be so"],
    }
    corpora = {}
    for name, lines in {"memory": memory, **sets}.items():
        project.write(f"{name}.tsv", "".join(f"{line}\tle {line}\n" for line in lines))
        role = "train" if name == "memory" else "test"
        corpora[name] = {"path": f"{name}.tsv", "langs": ["en", "fr"], "role": role}
    project.configure(data="none", cleaning={"language": False}, corpora=corpora)
    assert [list(row.values()) for row in project.table(project.build("audit/repetition.tsv"))] == [
        ["memory", "far", "en", "2", "0", "0", "0", "unlikely to help"],
        ["memory", "near", "en", "4", "50", "50", "0", "worth trying"],
    ]
    assert "worth trying" in project.build("audit.html").read_text()
    assert not list(project.folder.glob("results/store/train/*"))


def test_fuzzy_trains_on_no_poor_match_and_a_memory_without_any_is_no_error(copied):
    lines = {"en": "one two three", "fr": "un deux trois"}
    for lang, line in lines.items():
        copied.write(f"far.{lang}", f"The {line}.\n")
    priming = {"retriever": "fuzzy", "store": ["far"]}
    copied.configure(
        corpora={"far": {"path": "far.{lang}", "langs": list(lines)}},
        systems={
            "usual": {"from": "mine", "priming": priming},
            "eager": {"from": "mine", "priming": {**priming, "train_min_sim": 0}},
        },
    )
    usual, eager = (copied.lines(copied.build(f"models/{n}/train.en")) for n in ("usual", "eager"))
    assert len(usual) < len(eager)
    assert (
        copied.json(copied.build("thresholds/usual.tsv").parent / "threshold.json")["min_sim"]
        is None
    )
