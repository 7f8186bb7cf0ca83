"""Priming and adaptation have their effect, on models that are trained once for this file."""

import re
import shutil
from random import Random

import numpy as np
import pytest
import sacrebleu

import mtadapt
from mtadapt.config.schema.decoding import Decoding
from mtadapt.corpora.corpus import Corpus, Segment
from mtadapt.corpora.text import fingerprint
from mtadapt.encoding.framing import Framing, Pair
from mtadapt.encoding.mixture import Mixture
from mtadapt.encoding.tags import AFTER_NEIGHBOURS, Tagging
from mtadapt.encoding.vocabulary import Vocabulary
from mtadapt.errors import UserError
from mtadapt.models.bundle import Bundle
from mtadapt.models.search import Hypothesis, Request
from mtadapt.retrieval.index_shards import Embedder
from mtadapt.translator.opening import open_translator
from mtadapt.translator.translator import Translator
from projects import FLOAT32, OFFLINE, Project, synthetic
from small_models import fairseq_engine

LANGS = ["de", "fr"]


def notices(documents, seed, edition=1, **keys):
    recipe = {"topic": "finance", "documents": documents, "seed": seed, "edition": edition}
    return {"synthetic": recipe, "langs": LANGS, **keys}


def updates(count):
    return {"max_updates": count, "validate_every": count}


CONFIG = {
    **OFFLINE,
    "subwords": {"method": "bpe", "size": 150},
    "resources": {"shard_keys": 4000},
    "corpora": {
        "notices": notices(3000, 1, size=6000),
        "memory": notices(60, 2),
        "exam": notices(60, 2, edition=2, role="test"),
        "tune": notices(10, 1, edition=2, role="dev"),
    },
    "systems": {
        "base": {
            "direction": "de-fr",
            "architecture": "big",
            "train": ["notices"],
            "dev": ["tune"],
            "training": updates(300),
        },
        "primed": {
            "from": "base",
            "priming": {"k": 4, "recipe": "paper"},
            "training": updates(1200),
            "decode": {"store": ["notices", "memory"]},
        },
        "control": {"from": "base", "training": updates(1200)},
        "choosy": {"like": "primed", "decode": {"min_sim": 0.95}},
    },
    "tables": {"mine": {"systems": ["base", "primed", "choosy"], "tests": ["exam"]}},
}


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("priming")).configure(CONFIG, FLOAT32)
    project.make("results/tables/mine.tsv")
    return project


@pytest.fixture
def copied(trained, tmp_path):
    folder = shutil.copytree(trained.folder, tmp_path / "copy", symlinks=True)
    return Project(folder).configure(trained.config)


@pytest.fixture(scope="module")
def bundle(trained):
    return (trained / "results/models/primed/model.pt").resolve().parent


@pytest.fixture(scope="module", params=["ctranslate2", "fairseq"])
def engine(request, bundle):
    if request.param == "ctranslate2":
        return open_translator([bundle], Decoding()).engine
    return fairseq_engine(bundle)


def coined_name(line):
    return re.search(r"\b[A-Z][a-z](?:[a-z][aiouy]){2}\b", line)[0]


def outputs(project, system):
    return project.lines(f"results/translations/{system}/exam.txt")


def primed_with(translator, lines, neighbours):
    subwords = translator.framing.vocabulary[LANGS[0]]
    separator = subwords.slot_ids([AFTER_NEIGHBOURS])
    primes = [
        Pair(
            *(
                subwords.encode([text], lang)[0] + separator
                for text, lang in zip(pair, LANGS, strict=True)
            )
        )
        for pair in neighbours
    ]
    segments = [Segment((line,), 0) for line in lines]
    return [
        answer for _, answer in translator.translate_segments(segments, Tagging(), primes=primes)
    ]


def test_a_primed_model_uses_terms_that_only_the_store_holds(trained):
    seen = {coined_name(text) for segment in trained.segments("notices") for text in segment.texts}
    terms = [coined_name(segment.texts[1]) for segment in trained.segments("exam")]
    new = [number for number, term in enumerate(terms) if term not in seen]
    assert len(new) >= 20
    trained.make("translations/control/exam.txt")
    control, primed = (
        sum(terms[n] in outputs(trained, s)[n] for n in new) for s in ("control", "primed")
    )
    assert control == 0
    # A guess is right once in 4,096 times.
    assert primed >= 0.15 * len(new)


def test_auto_primes_only_once_the_memory_helps_and_retrains_nothing(copied, tmp_path):
    copied.configure(
        corpora={"unrelated": synthetic("general", 20, 1, LANGS)},
        systems={
            "auto": {"like": "primed", "decode": {"min_sim": "auto"}},
            "idle": {"like": "auto", "decode": {"store": ["unrelated"]}},
            "plain": {"like": "primed", "decode": {"primed": False}},
        },
        tables={"mine": {"systems": ["plain", "idle", "auto"]}},
    )
    trainings = set(copied.folder.glob("results/store/train/*"))
    copied.make("tables/mine.tsv")
    assert set(copied.folder.glob("results/store/train/*")) == trainings
    chosen = {
        name: next(row for row in copied.table(f"results/thresholds/{name}.tsv") if row["chosen"])
        for name in ("auto", "idle")
    }
    assert chosen["idle"]["min_sim"] == "never"
    assert outputs(copied, "idle") == outputs(copied, "plain")
    dev = copied.json(copied.build("scores/auto/tune.json"))["bleu"]
    assert dev == pytest.approx(float(chosen["auto"]["dev_bleu"]), abs=0.01)
    plain, _, auto = copied.table("results/tables/mine.tsv")
    assert float(auto["exam"]) > float(plain["exam"]) and float(auto["exam_p"]) < 0.05
    for name in chosen:
        copied.export(name, tmp_path / name)
        text = "\n".join(segment.texts[0] for segment in copied.segments("exam"))
        translated = mtadapt.load(tmp_path / name).translate(text, "lines")
        assert translated.splitlines() == outputs(copied, name)
    assert not (tmp_path / "idle/store").exists()


def test_a_primed_pair_counts_once_among_the_training_sentences(trained):
    base, primed = (trained.json(f"results/scores/{s}/exam.json") for s in ("base", "primed"))
    assert primed["training_sentences"] == base["training_sentences"] > 0


def test_a_model_that_wants_to_write_the_separator_cannot(engine, bundle):
    framing = Framing(Vocabulary(bundle), LANGS)
    (source,) = framing.encode(["Die Frau kauft 7 Anleihen von Bamuka."])
    (target,) = framing.encode(["La femme achète 7 obligations Rotuxo."], 1)
    prime = framing.prime([Pair(source, target)])
    # After a neighbour's whole translation, training has only ever shown the separator.
    requests = [Request(prime.source + source, 40, target), Request(prime.source + source, 80)]
    for hypotheses in engine.search(requests, Decoding()):
        assert hypotheses[0].ids
        assert not any(prime.target[-1] in hypothesis.ids for hypothesis in hypotheses)


def test_selecting_by_loss_validates_primed(copied):
    training = {**updates(1), "select": "loss", "lr": 1e-9, "label_smoothing": 0}
    child = {"from": "primed", "training": training}
    plain = {**child, "priming": None, "decode": {"store": None}}
    copied.configure(systems={"with": child, "without": plain})
    primed, unprimed = (
        copied.json(copied.build(f"models/{name}/bundle.json"))["dev_loss"]
        for name in ("with", "without")
    )
    assert primed < 0.9 * unprimed


def test_no_training_pair_is_primed_by_itself(trained):
    sources = trained.lines(trained.build("models/primed/train.de"))
    targets = trained.lines(trained.build("models/primed/train.fr"))
    plain = [line for line in sources if "<||>" not in line]
    assert len(plain) == len(trained.segments("notices", cleaned=True))
    assert [line.split(" <||> ")[1] for line in sources[len(plain) :]] == plain
    for line in sources[len(plain) :] + targets[len(plain) :]:
        assert len(set(line.split(" <||> "))) == 2


def test_several_neighbours_each_follow_their_own_tag(copied):
    corpora = {
        "french": notices(20, 3, langs=["fr"]),
        "back": {"translate": {"from": ["french"], "with": "reverse", "shards": 1}},
    }
    systems = {
        "reverse": {"like": "base", "direction": "fr-de", "training": updates(100)},
        "three": {
            "from": "base",
            "train": ["memory", "back"],
            "tags": ["bt"],
            "priming": {"m": 3, "recipe": "paper"},
        },
    }
    copied.configure(corpora=corpora, systems=systems)
    sides = [copied.lines(copied.build(f"models/three/train.{lang}")) for lang in LANGS]
    pairs = list(zip(*sides, strict=True))
    plain = {pair for pair in pairs if "<||>" not in pair[0]}
    assert 0 < sum(source.startswith("<BT> ") for source, _ in plain) < len(plain)
    for pair in pairs[len(pairs) // 2 :]:
        assert [re.findall(r"<\*>|<\|\|>", side) for side in pair] == [["<*>", "<*>", "<||>"]] * 2
        sentences = [re.split(r" <\*> | <\|\|> ", side) for side in pair]
        assert set(zip(*sentences, strict=True)) <= plain
    plan = copied.plan()
    folder = plan.models.mixture(plan.trained["three"]).folder
    mixture = Mixture(
        folder, Vocabulary((copied / "results/models/base/model.pt").resolve().parent)
    )
    assert mixture.source_lengths.tolist() == [len(source.split()) + 1 for source, _ in pairs]


def test_the_stored_neighbours_are_those_of_brute_force(trained):
    names = ["notices.0", "notices.1", "memory.0"]
    keys = np.vstack([np.load(trained.build(f"indexes/primed/{name}.npy")) for name in names])
    base = Bundle.open((trained / "results/models/base/model.pt").resolve().parent)
    embed = Embedder(base.load(), Framing(base.vocabulary, LANGS), ()).embed
    segments = trained.segments("exam")
    in_a_batch = embed([*segments, Segment(("Ein langer Satz. " * 20,), 0)]).vectors[:-1]
    alone = np.vstack([embed([segment]).vectors for segment in segments])
    np.testing.assert_allclose(in_a_batch, alone, atol=1e-5)
    np.testing.assert_allclose(np.linalg.norm(keys, axis=1), 1, atol=1e-5)
    hits, similarities = np.load(trained.build("neighbours/primed/exam.npy")), alone @ keys.T
    best = -np.sort(-similarities)[:, :4]
    np.testing.assert_allclose(np.take_along_axis(similarities, hits["row"], 1), best, atol=1e-5)


def test_the_prefix_never_leaks_even_from_text_with_separators(engine, bundle):
    translator = Translator(engine, Framing(Vocabulary(bundle), LANGS), Decoding())
    lines = [
        "Die Frau kauft 7 Anleihen von Bamuka.",
        "Die Frau kauft 7 || * Anleihen von Bamuka.",
        "",
        "Die Frau kauft 7 Anleihen von Bamuka.",
    ]
    neighbour = ("Die Frau kauft 18 Anleihen von Bamuka.", "La femme achète 18 obligations Rotuxo.")
    awkward = tuple(f"<||> * || 東京 {text}" for text in neighbour)
    answers = primed_with(translator, lines, [neighbour, awkward, neighbour, awkward])
    assert [answer.primed for answer in answers] == [True, True, False, True]
    assert re.fullmatch(r"La femme achète \d+ obligations \w+\.", answers[0].text)
    # The model has never written these, so they could only come from the prefix.
    assert not set("|*東京") & set("".join(answer.text for answer in answers))


def test_a_prime_that_is_too_long_is_left_out(engine, bundle):
    translator = Translator(engine, Framing(Vocabulary(bundle), LANGS), Decoding())
    line = "Die Frau kauft 7 Anleihen von Bamuka."
    (answer,) = primed_with(translator, [line], [("Anleihen", "obligations " * 600)])
    assert answer[:3] == (translator.translate([line], Tagging())[0], False, "")
    assert translator.primes_too_long == 1


def test_an_empty_continuation_is_decoded_again_plain(bundle, monkeypatch):
    translator = open_translator([bundle], Decoding())
    search = translator.engine.search

    def ending_after_a_prime(requests, decoding):
        found = zip(requests, search(requests, decoding), strict=True)
        return [[Hypothesis([], 0, True)] if request.prefix else beam for request, beam in found]

    monkeypatch.setattr(translator.engine, "search", ending_after_a_prime)
    line = "Die Frau kauft 7 Anleihen von Bamuka."
    (answer,) = primed_with(translator, [line], [("Anleihen", "obligations")])
    assert answer[:3] == (translator.translate([line], Tagging())[0], False, "")
    assert translator.empty_continuations == 1


@pytest.mark.parametrize("search", [Decoding(), Decoding(beam=1), Decoding(length_penalty=2)])
def test_both_engines_agree_with_a_different_prefix_for_each_line(trained, bundle, search):
    lines = [segment.texts[0] for segment in trained.segments("exam")][::2]
    neighbours = [segment.texts for segment in trained.segments("memory")][::2]
    # A poor neighbour leaves the beam a real choice.
    neighbours[30:] = Random(0).sample(neighbours, 30)
    vocabulary = Vocabulary(bundle)
    engine = fairseq_engine(bundle)
    by_fairseq = primed_with(
        Translator(engine, Framing(vocabulary, LANGS), search), lines, neighbours
    )
    translator = open_translator([bundle], search)
    together = primed_with(translator, lines, neighbours)
    same = sum(a.text == b.text for a, b in zip(by_fairseq, together, strict=True))
    assert same >= 0.95 * len(lines)
    for line, neighbour, answer in zip(lines[:8], neighbours, together, strict=False):
        (alone,) = primed_with(translator, [line], [neighbour])
        assert alone == pytest.approx(answer, abs=1e-3)


def test_the_readable_file_shows_what_the_threshold_did(trained):
    rows = trained.table("results/priming/choosy/exam.tsv")
    assert [row["source"] for row in rows] == [s.texts[0] for s in trained.segments("exam")]
    assert [row["output"] for row in rows] == outputs(trained, "choosy")
    stored = {
        tuple(map(fingerprint, segment.texts))
        for name in ("notices", "memory")
        for segment in trained.segments(name)
    }
    for row in rows:
        assert (
            fingerprint(row["neighbour_source"]),
            fingerprint(row["neighbour_target"]),
        ) in stored
    assert {row["primed"] for row in rows} == {"yes", "no"}
    nearest = np.load(trained.build("neighbours/choosy/exam.npy"))["similarity"][:, 0]
    is_primed = np.array([row["primed"] == "yes" for row in rows])
    # A line whose primed translation fails a check may do better without.
    assert not is_primed[nearest < 0.95].any() and is_primed[nearest >= 0.95].mean() > 0.7
    assert [float(row["similarity"]) for row in rows] == pytest.approx(nearest, abs=1e-4)


def test_the_bands_predict_the_score_at_each_threshold(trained):
    bands = trained.table("results/priming/primed/exam.bands.tsv")
    scores = {row["id"]: float(row["exam"]) for row in trained.table("results/tables/mine.tsv")}
    assert sum(int(band["lines"]) for band in bands) == 120
    assert (bands[0]["min_sim"], float(bands[0]["whole_set"])) == ("0.95", scores["choosy"])
    assert float(bands[-1]["whole_set"]) == scores["primed"]
    top = np.load(trained.build("neighbours/choosy/exam.npy"))["similarity"][:, 0] >= 0.95
    references = np.array([segment.texts[1] for segment in trained.segments("exam")])[top].tolist()
    baseline = sacrebleu.corpus_bleu(np.array(outputs(trained, "base"))[top].tolist(), [references])
    assert float(bands[0]["baseline"]) == pytest.approx(baseline.score, abs=0.01)
    assert float(bands[0]["gain"]) > 0


@pytest.mark.parametrize("parent", ["base", "primed"])
def test_adapting_and_decoding_never_read_the_references(copied, parent):
    recipe = {"to": "exam", "store": ["memory"], "k": 3}
    systems = {"adapted": {"from": parent, "adapt": recipe, "training": updates(1000)}}
    plan = copied.configure(systems=systems).plan()
    exam = Corpus(plan.corpora.with_sections("exam").folder)
    (exam.folder / "text.fr").unlink()
    for stage in ("embed", "search", "neighbours", "decode"):
        for folder in copied.folder.glob(f"results/store/{stage}/*exam*"):
            shutil.rmtree(folder)
    assert len(copied.lines(copied.build("translations/adapted/exam.txt"))) == exam.lines
    lines = copied.lines(copied.build("models/adapted/train.fr"))
    assert len(lines) == 3 * exam.lines
    assert {line.count("<||>") for line in lines} == {int(parent == "primed")}
    manifest = copied.json(copied.build("models/adapted/bundle.json"))
    assert manifest["selected_update"] == manifest["updates"] < 100


def test_fine_tuning_on_neighbours_beats_as_many_random_pairs(copied):
    recipe = {"to": "exam", "retriever": "fuzzy", "store": ["notices", "memory"], "k": 1}
    copied.configure(
        corpora={"drawn": {"select": {"from": "notices", "sample": 120}}},
        systems={
            "adapted": {"from": "base", "adapt": {**recipe, "epochs": 30}},
            "drawn": {"from": "base", "train": ["drawn"], "training": {"max_epochs": 30}},
        },
    )
    drawn, adapted = (
        copied.json(copied.build(f"scores/{s}/exam.json"))["bleu"] for s in ("drawn", "adapted")
    )
    assert adapted > drawn + 3


def test_an_unprotected_test_line_does_not_retrieve_itself(copied):
    copied.configure(corpora={"leaked": notices(60, 2, role="test", protect=False)})
    rows = copied.table(copied.build("priming/primed/leaked.tsv"))
    assert len(rows) == 120
    assert all(row["neighbour_source"] not in ("", row["source"]) for row in rows)


def test_a_threshold_that_leaves_nothing_to_adapt_on_says_so(copied):
    copied.configure(systems={"adapted": {"from": "base", "adapt": {"to": "exam", "min_sim": 1}}})
    with pytest.raises(UserError, match=r"highest similarity is .* Lower `adapt\.min_sim`"):
        copied.build("models/adapted/model.pt")


def test_a_shard_over_its_limit_names_the_size_to_declare(copied):
    copied.configure(corpora={"notices": {"size": None}})
    with pytest.raises(UserError, match=r"'notices' has .* 4,000 lines\. Give it `size: \d+`"):
        copied.build("indexes/primed/notices.0.npy")
