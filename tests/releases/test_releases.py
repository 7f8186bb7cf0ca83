"""What a release offered and stored keeps working."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

import mtadapt
from mtadapt.stages import SPECS
from projects import CHECKOUT, Project
from releases import planned_keys

KEYS = json.loads(planned_keys.FILE.read_text())
TABLE = "results/tables/mine.tsv"
RULES = """
adapt adopt all audit backtranslate clean decode download embed encode find_overlap gather
import_corpus import_model import_vocabulary learn_language_id learn_language_models
learn_vocabulary link list_cleaning list_scores mark_sections measure merge merge_neighbours pool
prime rank rate_domain rate_pairs retrieve score score_bands search select spell survey synthesise
table tag train wait_for_earlier_job write_report
"""


@pytest.mark.parametrize("title", planned_keys.CONFIGS)
def test_every_released_key_stays_the_same(tmp_path, title):
    artefacts = planned_keys.planned(tmp_path, planned_keys.CONFIGS[title])
    released = set(" ".join(KEYS[title].values()).split())
    # Each comes after its inputs, so the first one named is a cause.
    assert [a.folder.relative_to(tmp_path) for a in artefacts if a.key not in released][:5] == []
    assert planned_keys.by_stage(artefacts) == KEYS[title]


def test_the_released_keys_cover_every_stage():
    assert {stage for keys in KEYS.values() for stage in keys} == set(SPECS)


def test_every_released_rule_keeps_its_name(project):
    listed = project.configure(data="none").snakemake("--list-rules")
    assert set(RULES.split()) <= {line.split()[0] for line in listed.splitlines() if line}


@pytest.fixture
def stored(tmp_path):
    """The project of commit 7f4761b, with its exports beside it."""
    # Unlike Python's, this tar keeps the times of links.
    subprocess.run(
        ["tar", "xf", Path(__file__).with_name("format_1.tar.xz")], cwd=tmp_path, check=True
    )
    project = Project(tmp_path / "project")
    project.config = yaml.safe_load((project / "config.yaml").read_text())
    return project


def translation(project, system):
    return (project / f"results/translations/{system}/exam.txt").read_text()


def test_a_stored_project_trains_and_translates_nothing_again(stored):
    """Its table gains the columns of costs, and its scores are corrected."""
    before, rows = set(stored.folder.glob("results/store/*/*-*")), stored.table(TABLE)
    stored.snakemake(TABLE)
    new = set(stored.folder.glob("results/store/*/*-*")) - before
    assert {folder.parent.name for folder in new} == {"score", "table"}
    assert all(
        old.items() <= own.items() for old, own in zip(rows, stored.table(TABLE), strict=True)
    )
    assert stored.mtadapt("status").rstrip().endswith("is up to date.")


def test_stored_models_and_indexes_give_the_stored_translations_and_table(stored):
    systems = stored.config["tables"]["mine"]["systems"]
    before = {system: translation(stored, system) for system in systems}
    rows = stored.table(TABLE)
    assert all(float(row["exam"]) > 30 for row in stored.table(TABLE))
    trained = {path: path.read_bytes() for path in stored.folder.glob("results/store/train/*/*.pt")}
    for stage in ("decode", "score", "table"):
        shutil.rmtree(stored / "results/store" / stage)
    rebuilt = stored.table(stored.build("tables/mine.tsv"))
    assert all(old.items() <= new.items() for old, new in zip(rows, rebuilt, strict=True))
    assert {system: translation(stored, system) for system in systems} == before
    assert {path: path.read_bytes() for path in trained} == trained


def test_a_stored_training_resumes_and_a_stored_model_can_be_a_parent(stored):
    folder = (stored / "results/models/base/model.pt").resolve().parent
    before = stored.json(folder / "bundle.json")
    for name in ("bundle.json", ".finished.json"):
        (folder / name).unlink()
    after = stored.json(stored.build("models/base/bundle.json"))
    assert (after["updates"], after["validations"]) == (before["updates"], before["validations"])
    stored.configure(systems={"child": {"from": "base", "training": {"max_updates": 2}}})
    assert stored.json(stored.build("models/child/bundle.json"))["dev_bleu"] > 30


@pytest.mark.parametrize("system", ["int8", "primed"])
def test_a_stored_export_translates_as_before(stored, system):
    translator = mtadapt.load(stored.folder.with_name(f"export_{system}"))
    text = (stored / "exam.en").read_text()
    assert translator.translate(text, "lines") == translation(stored, system)


def test_the_modules_that_the_docs_name_still_import(stored):
    script = """
import os
os.environ["TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD"] = "1"
from mtadapt.installation import SNAKEFILE
import mtadapt.nmt.hybrid
from fairseq.checkpoint_utils import load_model_ensemble
folder = os.path.realpath("results/models/hybrid/model.pt").removesuffix("model.pt")
(model,), _ = load_model_ensemble([folder + "model.pt"], arg_overrides={"data": folder})
print(type(model).__name__, SNAKEFILE)
"""
    assert stored.python("-c", script).rstrip().endswith(f"HybridTransformer {CHECKOUT}/Snakefile")
