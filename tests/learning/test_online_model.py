"""A model that learns from corrections: what it is shown, what it doubts, and what is undone."""

import shutil

import pytest
import torch

import tiny_language_models
import tiny_pretrained
from mtadapt.config.schema.decoding import Decoding
from mtadapt.device import Device
from mtadapt.encoding.tags import Tagging
from mtadapt.learning import nudging
from mtadapt.learning.examples import Examples
from mtadapt.learning.guard import Guard
from mtadapt.learning.lessons import Course, Step, sample_of
from mtadapt.learning.online import OnlineModel
from mtadapt.models.bundle import Bundle
from mtadapt.store.digests import sha256_of
from mtadapt.translator.opening import open_translator
from projects import OFFLINE, Project

FLOAT32, GREEDY = Device(mixed_precision=False), Decoding(beam=1)


def pairs_of(project, name):
    return list(zip(project.lines(f"{name}.en"), project.lines(f"{name}.fr"), strict=True))


def translated(model, sources):
    return model.translator(GREEDY).translate(sources, Tagging())


def weights_of(model, folder):
    folder.mkdir()
    model.save(folder)
    return dict(Bundle.open(folder).load().network.named_parameters())


def are_equal(first, second):
    return first.keys() == second.keys() and all(torch.equal(first[n], second[n]) for n in first)


@pytest.fixture(scope="module")
def bundle(trained):
    return (trained / "results/models/mine/bundle.json").resolve().parent


@pytest.fixture(scope="module")
def course(trained):
    return Course(Tagging(), dev=pairs_of(trained, "tune"), rehearsal=pairs_of(trained, "notes"))


@pytest.fixture(scope="module")
def fresh(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("fresh"))
    project.write_sample("fresh", 8, 12)
    return pairs_of(project, "fresh")


@pytest.fixture(scope="module")
def t5_small(tmp_path_factory):
    system = {"direction": "en-fr", "pretrained": "google-t5/t5-small"}
    project = Project(tmp_path_factory.mktemp("t5")).configure(OFFLINE, systems={"t5": system})
    return project.build("models/t5/bundle.json").parent


@pytest.mark.parametrize(
    ("correction", "shown"),
    [
        (("Save _As…", "Enregistrer _sous…"), [("Save As", "Enregistrer sous")]),
        (
            ("Open <b>the file</b>", "Ouvrir <b>le fichier</b>"),
            [("Open the file", "Ouvrir le fichier")],
        ),
        (("%d files in %s", "%d fichiers dans %s"), [("17 files in %s", "17 fichiers dans %s")]),
        # T5 has no braces, so the translator puts other signs in their places.
        (("Hello {name}", "Bonjour {name}"), [("Hello |name*", "Bonjour |name*")]),
        (
            ("It is late. Go home.", "Il est tard. Rentre."),
            [("It is late.", "Il est tard."), ("Go home.", "Rentre.")],
        ),
        (
            ("It is late. Go home.", "Il est tard, rentre."),
            [("It is late. Go home.", "Il est tard, rentre.")],
        ),
        (("Cannot open %s", "Ouverture impossible"), []),
        (("The heart", "Le cœur"), []),
        (("word " * 400, "mot " * 400), []),
        (("The house", " "), []),
    ],
)
def test_a_correction_is_shown_as_the_translator_shows_its_source(t5_small, correction, shown):
    examples = Examples(Bundle.open(t5_small).framing(), Course(Tagging())).of(correction)
    assert [(example.source, example.target) for example in examples] == shown


def test_similar_sentences_gain_and_a_misaligned_pair_is_not_learnt(t5_small):
    corrections = [
        ("The layer is hidden.", "Le calque est masqué."),
        ("Delete the selected layer", "Supprimer le calque sélectionné"),
        ("Rename the current layer", "Renommer le calque actuel"),
        ("Move the layer up", "Monter le calque"),
        ("Add a new layer", "Ajouter un nouveau calque"),
        ("The printer is out of paper.", "Le mot de passe est trop court."),
    ]
    model, before = (
        OnlineModel(t5_small, Course(Tagging()), Device()),
        sha256_of(t5_small / "model.pt"),
    )
    similar = ["Copy the first layer"]
    assert "calque" not in open_translator([t5_small], GREEDY).translate(similar, Tagging())[0]
    assert model.learn(corrections, []) == Step([0, 1, 2, 3, 4], [5])
    assert model.learn(corrections[:5], []).learnt
    layer, printer = translated(model, [*similar, corrections[5][0]])
    assert "calque" in layer and "papier" in printer
    assert sha256_of(t5_small / "model.pt") == before


def test_doubted_pairs_leave_no_trace(bundle, course, fresh, tmp_path):
    swapped = [(fresh[n][0], fresh[n + 1][1]) for n in range(20, 24)]
    with_noise, clean = (OnlineModel(bundle, course, FLOAT32) for _ in range(2))
    offered = [*fresh[:10], *swapped]
    step = with_noise.learn(offered, [])
    # This model is weak, and all its sentences are alike.
    assert step.learnt[:10] == list(range(10)) and len(step.doubted) >= 2
    assert clean.learn([offered[place] for place in step.learnt], []).learnt
    assert are_equal(weights_of(with_noise, tmp_path / "a"), weights_of(clean, tmp_path / "b"))


def test_saving_between_steps_changes_nothing(bundle, course, fresh, tmp_path):
    model = OnlineModel(bundle, course, FLOAT32)
    assert model.learn(fresh[:10], []).learnt
    first = weights_of(model, tmp_path / "first")
    resumed = OnlineModel(bundle, course, FLOAT32, learnt=tmp_path / "first")
    assert model.learn(fresh[10:20], fresh[:10]) == resumed.learn(fresh[10:20], fresh[:10])
    second = weights_of(model, tmp_path / "second")
    assert are_equal(second, weights_of(resumed, tmp_path / "resumed"))
    assert not are_equal(second, first)


@pytest.mark.parametrize(("rate", "reason"), [(1.0, "dev chrF"), (1e38, "diverged")])
def test_a_harmful_step_is_undone(bundle, course, fresh, tmp_path, monkeypatch, rate, reason):
    model = OnlineModel(bundle, course, FLOAT32)
    before = weights_of(model, tmp_path / "before")
    monkeypatch.setattr(nudging, "RELATIVE_RATE", rate)
    step = model.learn(fresh[:10], [])
    assert step.is_undone and not step.learnt and reason in step.reason
    assert are_equal(weights_of(model, tmp_path / "after"), before)


def test_losses_that_are_each_within_noise_cannot_add_up(bundle, course):
    framing = Bundle.open(bundle).framing()
    guard = Guard(Examples(framing, course), framing, course)
    trained = [example.target for example in guard.sample]
    drift = [["?"] * spoilt + trained[spoilt:] for spoilt in range(12)]
    assert not any(guard.objection(drift[n + 1], drift[n], drift[n]) for n in range(11))
    assert guard.objection(drift[11], drift[10], trained).endswith("than after training")
    assert not guard.objection(trained, drift[11], drift[11])


@pytest.mark.parametrize("kind", ["lora", "primed", "hybrid", "causal"])
def test_other_kinds_of_model_learn(project, kind, fresh):
    stock = {"direction": "en-fr", "pretrained": "./model"}
    tuned = {"from": "stock", "train": ["notes"], "dev": ["tune"], "training": {"select": "loss"}}
    systems = {
        "lora": {"stock": stock, "it": tuned | {"training": {"lora": {}, "select": "loss"}}},
        "primed": {"stock": stock, "it": tuned | {"priming": {"retriever": "fuzzy"}}},
        "hybrid": {"it": {"like": "mine", "architecture": "hybrid"}},
        "causal": {"stock": stock, "it": tuned},
    }
    if kind == "causal":
        tiny_language_models.save_language_model("llama", project / "model")
    else:
        tiny_pretrained.save_tiny("t5", project / "model")
    project.tiny(systems=systems[kind], pretrained_training={"relative_lr": 0.03})
    folder = project.build("models/it/bundle.json").parent
    course = Course(Tagging(), dev=pairs_of(project, "tune"), is_primed=kind == "primed")
    model, framing = OnlineModel(folder, course, FLOAT32), Bundle.open(folder).framing()
    examples = Examples(framing, course)
    near = [(f"{source} Yes.", f"{target} Oui.") for source, target in fresh[:5]]
    shown = examples.primed([e for pair in fresh[:5] for e in examples.of(pair)], near)
    assert any(example.prime.source for example in shown) == (kind == "primed")
    assert model.learn(fresh[:5], near).learnt
    (project / "results/learnt").mkdir()
    model.save(project / "results/learnt")
    pairs = list(map(examples.pair, shown))
    before, after = (
        Bundle.open(f).load().log_probabilities(pairs) for f in (folder, project / "results/learnt")
    )
    assert (after > before).all()
    assert len(translated(model, ["The house."])) == 1


def test_a_sample_is_spread_over_all_the_corpora(trained, tmp_path):
    shutil.copytree(trained.folder, tmp_path / "copy", symlinks=True)
    project = Project(tmp_path / "copy").configure(trained.config)
    folders = [project.build(f"corpora/{name}/lines.tsv").parent for name in ("notes", "tune")]
    sample = sample_of(folders, ["en", "fr"], most=20)
    assert 18 <= len(sample) <= 20
    assert sample[0] == pairs_of(project, "notes")[0] and sample[-1] in pairs_of(project, "tune")
