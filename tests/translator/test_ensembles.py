"""Ensembles, averaging and selection by loss, on English-Chinese models with two BPEs."""

import logging
import re
import shutil

import pytest
import torch
from sacrebleu.metrics import BLEU

from mtadapt.config.schema.decoding import Decoding
from mtadapt.encoding.framing import Framing, Pair
from mtadapt.encoding.tags import Tagging
from mtadapt.encoding.vocabulary import Vocabulary
from mtadapt.errors import UserError
from mtadapt.families.fairseq import checkpoints
from mtadapt.families.fairseq.building import Task, load_network
from mtadapt.families.fairseq.compat import fairseq
from mtadapt.models.search import Request
from mtadapt.translator.opening import open_translator
from mtadapt.translator.translator import Translator
from projects import FLOAT32, OFFLINE, Project, synthetic
from small_models import fairseq_engine, fairseq_sample

LANGS = ["en", "zh"]
CONFIG = {
    **OFFLINE,
    **FLOAT32,
    "corpora": {
        "news": synthetic("general", 400, 1, LANGS),
        "tune": synthetic("general", 8, 2, LANGS, role="dev"),
        "exam": synthetic("general", 12, 3, LANGS, role="test"),
        "unfamiliar": synthetic("medical", 16, 4, LANGS, role="test"),
    },
    "vocabularies": {"sides": {"learn_from": ["news"], "method": "bpe", "joint": False}},
    "training": {"max_updates": 200, "warmup_updates": 100, "validate_every": 100},
    "systems": {
        "big": {
            "direction": "en-zh",
            "architecture": "big_untied",
            "vocabulary": "sides",
            "train": ["news"],
            "dev": ["tune"],
            "training": {"select": "loss"},
            "decode": {"length_penalty": 0.6},
        },
        "hybrid": {
            "like": "big",
            "architecture": "hybrid",
            "training": {"select": "bleu", "validate_every": 200},
        },
        "mixed": {"members": ["big", "hybrid"]},
        "twice": {"members": ["hybrid", "hybrid"]},
    },
    "tables": {"mine": {"systems": ["big", "hybrid", "mixed", "twice"], "tests": ["exam"]}},
}


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("ensembles")).configure(CONFIG)
    project.make("results/tables/mine.tsv")
    return project


def bundle(project, system):
    return (project / f"results/models/{system}/model.pt").resolve().parent


def outputs(project, system):
    return project.lines(f"results/translations/{system}/exam.txt")


@pytest.mark.parametrize(
    ("system", "engine"), [("big", "ctranslate2"), ("hybrid", "fairseq"), ("mixed", "fairseq")]
)
def test_each_system_learns_and_finds_its_engine(trained, system, engine):
    assert trained.json(f"results/scores/{system}/exam.json")["bleu"] > 70
    stored = (trained / f"results/translations/{system}/exam.txt").resolve()
    assert trained.json(stored.with_suffix(".json"))["engine"] == engine


def test_an_ensemble_of_unfinished_models_beats_its_best_member(trained, project):
    shutil.copytree(trained.folder, project.folder, symlinks=True, dirs_exist_ok=True)
    members = {
        f"seed{n}": {"like": "big", "training": {"seed": n, "max_updates": 80}} for n in (1, 2, 3)
    }
    long = synthetic("general", 40, 9, LANGS, role="test", protect=False)
    project.configure(
        CONFIG, systems={**members, "all": {"members": list(members)}}, corpora={"long": long}
    )
    *alone, together = (
        project.json(project.build(f"scores/{name}/long.json"))["bleu"]
        for name in (*members, "all")
    )
    assert together > max(alone) + 2


def test_each_side_has_its_own_pieces_and_chinese_comes_out_unsegmented(trained):
    english, chinese = ((trained / f"results/models/big/dict.{x}.txt").read_text() for x in LANGS)
    han = "[\u4e00-\u9fff]"
    assert re.search(f"^{han}{{2}} 1$", chinese, re.MULTILINE)
    assert not re.search(han, english)
    assert "\nthe 1\n" in english
    assert "\nthe 1\n" not in chinese
    assert (trained / "results/models/big/zh/bpe.codes").exists()
    assert not any(re.search(f"{han} | {han}", line) for line in outputs(trained, "mixed"))


def test_an_ensemble_of_a_model_with_itself_equals_that_model(trained):
    assert outputs(trained, "twice") == outputs(trained, "hybrid")


def test_int8_warns_where_it_was_asked_for_and_cannot_run(trained, caplog):
    single, pair = [bundle(trained, "big")], [bundle(trained, "big")] * 2
    int8 = Decoding(precision="int8")
    assert open_translator(single, int8).engine.precision == "int8"
    assert open_translator(pair, Decoding()).engine.precision == "float32"
    assert not caplog.text
    assert open_translator(pair, int8).engine.precision == "float32"
    assert "int8 needs a single plain Transformer" in caplog.text


def test_an_ensembles_step_probabilities_are_the_mean_of_its_members(trained):
    folders = [bundle(trained, name) for name in ("big", "hybrid")]
    translator = open_translator(folders, Decoding())
    symbols = translator.framing.vocabulary.symbols(LANGS)
    members = [load_network(folder / "model.pt", symbols) for folder in folders]
    lines = [segment.texts[0] for segment in trained.segments("unfamiliar")[:6]]
    sources = translator.framing.vocabulary["en"].encode(lines, "en")
    found = translator.engine.search([Request(source, 60) for source in sources], Decoding())
    widest_gap = 0
    for source, (best, *_) in zip(sources, found, strict=True):
        sample = fairseq_sample([Pair(source, best.ids)])
        steps, pieces = range(best.pieces), sample["target"][0, : best.pieces]
        first, second = (
            model(**sample["net_input"])[0][0].softmax(-1)[steps, pieces] for model in members
        )
        expected = ((first + second) / 2).log().sum().item()
        assert best.log_probability == pytest.approx(expected, abs=1e-3)
        widest_gap = max(widest_gap, (first - second).abs().max())
    assert widest_gap > 0.2


def test_beam_and_length_penalty_mean_the_same_in_both_engines(trained):
    folder = bundle(trained, "big")
    vocabulary = Vocabulary(folder)
    engine = fairseq_engine(folder)
    # The model is unsure of this text, so the settings matter.
    lines = [segment.texts[0] for segment in trained.segments("unfamiliar")]
    results = []
    for search in (
        Decoding(beam=1, length_penalty=1),
        Decoding(beam=4, length_penalty=0),
        Decoding(beam=4, length_penalty=0.6),
        Decoding(beam=8, length_penalty=2),
    ):
        by_fairseq = Translator(engine, Framing(vocabulary, LANGS), search).translate(
            lines, Tagging()
        )
        by_ctranslate2 = open_translator([folder], search).translate(lines, Tagging())
        assert sum(a != b for a, b in zip(by_fairseq, by_ctranslate2, strict=True)) <= 2
        results.append(by_fairseq)
    assert len(set(map(tuple, results))) == 4
    assert len("".join(results[1])) < len("".join(results[2])) < len("".join(results[3]))


def test_the_selected_checkpoint_has_the_lowest_of_fairseqs_dev_losses(trained):
    manifest, folder = trained.json("results/models/big/bundle.json"), bundle(trained, "big")
    assert manifest["dev_loss"] == min(v["loss"] for v in manifest["validations"])
    vocabulary = Vocabulary(folder)
    symbols = vocabulary.symbols(LANGS)
    sample = fairseq_sample(Framing(vocabulary, LANGS).pairs(trained.segments("tune"), Tagging()))
    stock = fairseq.criterions.label_smoothed_cross_entropy.LabelSmoothedCrossEntropyCriterion
    criterion = stock(Task(None, symbols), False, 0.1)
    loss, pieces, _ = criterion(load_network(folder / "model.pt", symbols), sample)
    assert manifest["dev_loss"] == pytest.approx(
        (loss / pieces / torch.tensor(2).log()).item(), 1e-4
    )
    assert f"loss {manifest['dev_loss']:.2f}" in trained.mtadapt("status")


def test_the_graph_shows_an_ensembles_members(trained):
    trained.mtadapt("graph", "results/scores/mixed/exam.json", "-o", "systems.dot")
    drawn = (trained / "systems.dot").read_text()
    assert '"hybrid" -> "mixed"' in drawn
    assert "twice" not in drawn


def test_averaged_weights_are_the_mean_of_the_last_epochs(project, caplog):
    project.tiny(training={"max_updates": 1000, "validate_every": 1000, "average_every": None})

    def weights(name, **training):
        project.configure(systems={name: {"like": "mine", "training": training}})
        return checkpoints.load(project.build(f"models/{name}/model.pt"))["model"]

    epochs = [weights(f"epoch{n}", max_epochs=n) for n in (1, 2, 3)]
    name = "decoder.layers.0.fc1.weight"
    assert not epochs[1][name].allclose(epochs[2][name])
    with caplog.at_level(logging.WARNING):
        of_two = weights("two", max_epochs=3, average_last=2)
        assert not caplog.text
        of_all = weights("five", max_epochs=3, average_last=5)
    assert "only 3 of the 5 checkpoints" in caplog.text
    for name in (name for name in of_two if name.endswith(("weight", "bias"))):
        torch.testing.assert_close(of_two[name], (epochs[1][name] + epochs[2][name]) / 2)
        torch.testing.assert_close(of_all[name], sum(epoch[name] for epoch in epochs) / 3)
    project.configure(systems={"child": {"from": "two", "training": {"max_updates": 1}}})
    assert project.manifest("child")["updates"] == 1


def test_tokenised_bleu_is_that_of_multi_bleu(project):
    project.tiny(systems={"rival": {"direction": "en-fr", "outputs": {"exam": "rival.txt"}}})
    project.write("exam.en", "One.\n")
    project.write("exam.fr", "L'équipe soigne l’enfant, puis part.\n")
    project.write("rival.txt", "L'équipe soigne l'enfant, puis rentre.\n")
    score = project.json(project.build("scores/rival/exam.json"))
    # Moses makes nine tokens of each, and one apostrophe of both kinds.
    assert score["tokenised_bleu"] == pytest.approx(100 * (8 / 9 * 6 / 8 * 5 / 7 * 4 / 6) ** 0.25)
    standard = BLEU().corpus_score(project.lines("rival.txt"), [project.lines("exam.fr")])
    assert score["bleu"] == standard.score < score["tokenised_bleu"]
    assert "tok:none|smooth:none" in score["tokenised_signature"]


@pytest.mark.parametrize(
    ("other", "ensemble", "message"),
    [
        ({"direction": "zh-en"}, {}, "directions differ: 'big' is en-zh, 'other' is zh-en"),
        ({"vocabulary": None}, {}, "'big' and 'other' have different vocabularies"),
        ({"tags": ["domain"]}, {}, "'big' and 'other' would tag"),
        ({}, {"members": ["big", "mixed"]}, "'mixed' is an ensemble. Name one model: big, hybrid"),
        ({}, {"members": ["big", "othr"]}, "did you mean 'other'"),
        ({}, {"members": ["big", "both"]}, "has a cycle"),
        ({}, {"train": ["news"]}, "systems.both.train: an ensemble only decodes"),
        ({}, {"decode": {"min_sim": 0.5}}, "systems.both.decode.min_sim: an ensemble"),
        ({"from": "mixed"}, {}, "systems.other.from: 'mixed' is an ensemble"),
        ({"architecture": "base"}, {}, "systems.other: `tie: all` needs one vocabulary"),
    ],
)
def test_members_that_do_not_fit_are_refused_by_name(project, other, ensemble, message):
    systems = {"other": {"like": "big", **other}, "both": {"members": ["big", "other"], **ensemble}}
    with pytest.raises(UserError, match=re.escape(message)):
        project.configure(CONFIG, systems=systems).plan()
