"""COMET's model and its encoder come from the mirror, and scoring needs no network."""

import shutil
import subprocess

import pytest

from mtadapt.doctor.project import check_project
from mtadapt.errors import UserError
from mtadapt.steps.runner import run_step
from mtadapt.store.jobs import Job
from prerequisites import require
from projects import CHECKOUT

PYTHON = CHECKOUT / ".comet/bin/python"


@pytest.fixture
def project(project, monkeypatch):
    monkeypatch.chdir(project.folder)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    (project / "mirror").mkdir()
    project.tiny(
        mirror="mirror",
        metrics={"comet": {"comet": "maker/comet", "python": str(PYTHON)}},
        systems={"rival": {"direction": "en-fr", "outputs": {"exam": "exam.en"}}},
        tables={"mine": {"systems": ["rival"], "metrics": ["comet"]}},
    )
    return project


def findings(project):
    return [
        (status, text) for status, about, text in check_project(project.plan()) if about == "comet"
    ]


def test_a_named_model_scores_from_the_store_alone(project):
    require(PYTHON.exists(), "COMET, from `make setup-comet`")
    mirror = project / "mirror"
    (mirror / "maker/comet").mkdir(parents=True)
    files = [project / name for name in ("exam.en", "exam.en", "exam.fr")]
    command = [PYTHON, "-I", CHECKOUT / "tests/config/tiny_comet.py", "maker/encoder", *files]
    made = subprocess.run(command, cwd=mirror, capture_output=True, text=True, check=True)
    for name in ("hparams.yaml", "checkpoints"):
        shutil.move(mirror / "maker/encoder" / name, mirror / "maker/comet")
    (scoring,) = (a for a in project.plan().table("mine").spec.scores if a.stage.name == "comet")
    project.plan().store.write_spec(scoring.spec.model)
    run_step(Job(scoring.spec.model.folder))
    shutil.rmtree(mirror / "maker")
    (row,) = project.table(project.build("tables/mine.tsv"))
    assert float(row["exam_comet"]) == pytest.approx(100 * float(made.stdout.split()[-1]), abs=0.01)
    assert scoring.result()["model"]["name"] == "maker/comet"


def test_doctor_names_what_comet_lacks(project):
    project.configure(metrics={"comet": {"python": "nowhere/python"}})
    model, environment = findings(project)
    assert model[0] == "FAIL" and "hf download maker/comet" in model[1]
    assert environment[0] == "FAIL" and "-m venv .comet" in environment[1]
    project.write("mirror/maker/comet/hparams.yaml", "pretrained_model: maker/encoder")
    assert "has no checkpoints/model.ckpt" in findings(project)[0][1]
    project.write("mirror/maker/comet/checkpoints/model.ckpt", "weights")
    assert "COMET needs the tokeniser and config of maker/encoder" in findings(project)[0][1]
    project.write("mirror/maker/encoder/config.json", "{}")
    assert "has none" in findings(project)[0][1]
    project.write("mirror/maker/encoder/tokenizer.json", "{}")
    status, text = findings(project)[0]
    assert status == "ok" and "the tokeniser of maker/encoder from mirror/maker/encoder" in text


def test_a_checkpoint_needs_its_hparams_and_is_keyed_by_its_encoder(project):
    project.write("judge/checkpoints/model.ckpt", "weights")
    project.configure(metrics={"comet": {"comet": "judge"}})
    with pytest.raises(UserError, match=r"hparams\.yaml one folder above the checkpoint's"):
        project.plan().table("mine")
    project.write("judge/hparams.yaml", "[")
    with pytest.raises(UserError, match="gives no `pretrained_model`"):
        project.plan().table("mine")
    project.write("judge/hparams.yaml", "pretrained_model: ./encoder")
    assert "neither a folder" in findings(project)[0][1]
    project.write("encoder/config.json", "{}")
    assert findings(project)[0][0] == "ok"
    before = project.plan().table("mine").key
    project.write("encoder/tokenizer.json", "{}")
    assert project.plan().table("mine").key != before
