"""A language model's children: what they learn, store, resume and deliver."""

import json
import shutil
from urllib.request import Request, urlopen

import pytest
import torch

import mtadapt
from exported_models import serving
from forked import run_mtadapt
from mtadapt.cluster.sizing import memory_mb
from mtadapt.encoding.tags import Tagging
from mtadapt.errors import UserError
from mtadapt.families.causal.adapters import Adapter, average
from mtadapt.models.bundle import Bundle
from projects import Project
from training_jobs import TrainingJob, resumed_at

FUZZY = {"priming": {"m": 2, "retriever": "fuzzy"}, "decode": {"min_sim": 0}}


def factors(project, system="tuned"):
    return Adapter.read(project.bundle(system).checkpoint).factors


def translations(project, system="tuned"):
    return project.lines(project.build(f"translations/{system}/exam.txt"))


@pytest.fixture(scope="module")
def tuned(tmp_path_factory, with_language_model):
    project = with_language_model(Project(tmp_path_factory.mktemp("tuned")))
    project.make("translations/tuned/exam.txt")
    return project


@pytest.fixture
def moved(tuned, tmp_path):
    shutil.copytree(tuned.folder, tmp_path / "moved", symlinks=True)
    return Project(tmp_path / "moved").configure(tuned.config)


def test_a_child_learns_and_stores_only_the_adapter_that_was_validated(tuned):
    first, *_, last = tuned.manifest("tuned")["validations"]
    assert first["step"] == 0 and last["loss"] < first["loss"]
    child, parent = tuned.bundle("tuned"), tuned.bundle("lm")
    pairs = child.framing().pairs(tuned.segments("tune"), Tagging())
    assert parent.load().bits_a_piece(pairs) == pytest.approx(first["loss"], abs=1e-4)
    assert child.load().bits_a_piece(pairs) == pytest.approx(
        tuned.manifest("tuned")["dev_loss"], abs=1e-4
    )
    assert not [*child.folder.rglob("*.safetensors"), *child.folder.rglob("model.bin")]
    assert {len(down) for down, _ in factors(tuned).values()} == {2}
    assert translations(tuned) != translations(tuned, "lm")
    assert (
        tuned.json(tuned.build("translations/tuned/exam.txt").with_name("translation.json"))[
            "engine"
        ]
        == "ctranslate2"
    )


@pytest.mark.parametrize("kind", ["qwen3", "hunyuan"])
def test_a_child_with_matches_is_validated_by_bleu_in_mixed_precision(
    project, with_language_model, kind
):
    child = {**FUZZY, "tags": ["domain"], "training": {"select": "bleu", "lora": None}}
    with_language_model(project, kind=kind, systems={"tuned": child})
    project.configure(resources={"mixed_precision": True})
    assert all("bleu" in validation for validation in project.manifest("tuned")["validations"])
    resumable = torch.load(project.bundle("tuned").folder / "checkpoints/last.pt")["weights"]
    ups = [weight for name, weight in resumable.items() if name.endswith(".up")]
    assert all(up.dtype is torch.float32 and up.shape[1] == 16 and up.any() for up in ups)
    assert len(translations(project)) == len(project.lines("exam.en"))


def test_a_killed_training_resumes_to_the_same_weights(tmp_path, with_language_model):
    training = {"max_updates": 40, "validate_every": 5, "dropout": 0.1}
    whole, killed = (
        with_language_model(
            Project(tmp_path / name), pretrained_training=training, systems={"tuned": FUZZY}
        )
        for name in "ab"
    )
    job = TrainingJob(killed, "tuned")
    with job.start() as process:
        assert any("update 10: dev loss" in line for line in process.stderr)
        process.kill()
    assert 5 <= resumed_at(job.finish()) < 40
    torch.testing.assert_close(factors(killed), factors(whole), rtol=0, atol=0)
    assert killed.manifest("tuned")["validations"] == whole.manifest("tuned")["validations"]


def test_computing_the_states_again_changes_no_update(tuned, moved, monkeypatch):
    monkeypatch.setattr("mtadapt.families.causal.learner.MOST_PARAMETERS_TO_KEEP_STATES", 0)
    shutil.rmtree(moved.bundle("tuned").folder)
    torch.testing.assert_close(factors(moved), factors(tuned))


def test_a_grandchild_starts_as_its_parent_at_any_rank(moved):
    moved.configure(systems={"wider": {"from": "tuned", "training": {"lora": {"rank": 5}}}})
    first, *_ = moved.manifest("wider")["validations"]
    assert first["loss"] == pytest.approx(moved.manifest("tuned")["dev_loss"], abs=1e-4)
    assert {len(down) for down, _ in factors(moved, "wider").values()} == {5}


def test_an_average_is_that_of_the_merged_weights(tmp_path):
    paths, changes = [tmp_path / name for name in "abc"], []
    for path in paths[:2]:
        down, up = torch.randn(2, 5), torch.randn(4, 2)
        Adapter("digest", "name", {"layer": (down, up)}).write(path)
        changes.append(up @ down)
    average(paths[:2], paths[1], paths[2])
    down, up = Adapter.read(paths[2]).factors["layer"]
    torch.testing.assert_close(up @ down, sum(changes) / 2)


@pytest.mark.parametrize("more", [{}, {"average_last": 2, "average_every": 3}], ids=str)
def test_a_child_that_is_worse_translates_as_its_parent(moved, more):
    moved.write("junk.tsv", "".join(f"{line}\t{'ZQ ' * 12}\n" for line in moved.lines("notes.en")))
    junk = {"path": "junk.tsv", "langs": ["en", "fr"], "cleaning": {"language": False}}
    wrecked = {"from": "tuned", "train": ["junk"], "training": {"relative_lr": 0.1, **more}}
    moved.configure(corpora={"junk": junk}, systems={"wrecked": wrecked})
    assert moved.manifest("wrecked")["selected_update"] == 0
    assert translations(moved, "wrecked") == translations(moved)


def test_an_ensemble_of_a_child_with_itself_translates_in_torch_as_the_child(moved):
    moved.configure(systems={"twin": {"like": "tuned"}, "both": {"members": ["tuned", "twin"]}})
    moved.write("exam.en", "".join(f"{line}\n" for line in moved.lines("exam.en")[:2]))
    moved.write("exam.fr", "".join(f"{line}\n" for line in moved.lines("exam.fr")[:2]))
    assert translations(moved, "both") == translations(moved)


def test_retrieving_by_its_encoder_is_refused_with_the_remedy(moved):
    moved.configure(systems={"tuned": {"priming": {"retriever": "encoder"}}})
    with pytest.raises(UserError, match="retriever: fuzzy"):
        moved.bundle("tuned")


def test_learning_moves_the_adapter_and_stores_no_copy_of_the_parent(moved, monkeypatch):
    """A random model would doubt every correction."""
    monkeypatch.setattr("mtadapt.learning.online.least_support", lambda *_: -1e9)
    monkeypatch.setattr("mtadapt.learning.guard.Guard.objection", lambda *_: "")
    moved.write_sample("fresh", 4, 2)
    pairs = zip(moved.lines("fresh.en"), moved.lines("fresh.fr"), strict=True)
    moved.write("fixes.tsv", "".join(f"{en}\t{fr}\n" for en, fr in pairs))
    for system in ["lm", "tuned"]:
        run_mtadapt(moved, "learn", system, "fixes.tsv", "--threads", "1")
        (learnt,) = (moved / "results/learnt").glob(f"{system}-*/*/model.pt")
        assert Bundle.open(learnt.parent).is_adapter
        now, before = Adapter.read(learnt).factors, factors(moved, system)
        assert all(up.any() for _, up in now.values())
        assert not any(torch.equal(now[layer][1], up) for layer, (_, up) in before.items())
        run_mtadapt(moved, "translate", system, "exam.en", "-o", f"{system}.fr", "--threads", "1")
        assert len(moved.lines(f"{system}.fr")) == len(moved.lines("exam.en"))


def test_pruning_keeps_the_base_of_a_child_that_the_config_has_dropped(moved):
    child, translated = moved.bundle("tuned"), moved.build("translations/tuned/exam.txt")
    del moved.config["systems"]["tuned"], moved.config["systems"]["lm"]
    run_mtadapt(moved.configure(), "prune", "--delete")
    assert not translated.exists()
    assert child.load().base.folder.is_relative_to(moved.folder)


def test_a_child_whose_base_is_gone_says_how_to_bring_it_back(moved):
    child = moved.bundle("tuned")
    shutil.rmtree(moved.bundle("lm").folder)
    with pytest.raises(UserError, match="only an adapter, and the weights of model are missing"):
        child.load()
    moved.bundle("lm")
    assert child.load().base.folder.exists()


def test_a_cluster_job_asks_for_memory_by_the_size_of_the_base(moved):
    (fetched,) = (moved / "results/store/fetch_model").glob("*/files/model.safetensors")
    fetched.unlink()
    with fetched.open("wb") as sparse:
        sparse.truncate(18 * 10**9)
    plan = moved.plan()
    assert 36_000 < memory_mb(plan.models.model(plan.trained["tuned"]).spec, gpus=1) < 45_000


@pytest.mark.parametrize("kind", ["llama", "hunyuan"])
def test_an_export_translates_alone_as_the_table_does(tmp_path, with_language_model, kind):
    project = with_language_model(Project(tmp_path / "project"), kind=kind)
    project.configure(systems={"tuned": FUZZY})
    sources, expected = project.lines("exam.en")[:4], translations(project)[:4]
    project.export("tuned", export := tmp_path / "export")
    shutil.rmtree(project.folder)
    assert list(map(mtadapt.load(export).translate, sources)) == expected
    needed = (export / "requirements.txt").read_text()
    assert "tokenizers" in needed and ("torch" in needed) == (kind == "hunyuan")
    assert not any(b"project" in path.read_bytes() for path in export.glob("models/0/*/*.json"))
    if kind == "llama":
        with serving(export, tmp_path / "log") as url:
            body = json.dumps({"q": sources[1], "source": "en", "target": "fr"}).encode()
            asked = Request(f"{url}/translate", body, {"Content-Type": "application/json"})
            assert json.load(urlopen(asked))["translatedText"] == expected[1]
