"""`prune` deletes a model only when it is named, and never acts on a config in doubt."""

import os
import shutil
from contextlib import chdir

import pytest

from forked import run_mtadapt
from mtadapt.errors import UserError
from mtadapt.report.review import inventory
from mtadapt.report.review.defined import require_resolved
from mtadapt.store.artefacts import with_upstream
from tiny_pretrained import save_tiny


def folders(project):
    return set(project.folder.glob("results/store/*/*/"))


def model(project):
    plan = project.plan()
    return plan.models.model(plan.trained["mine"])


def test_a_model_of_another_config_stays_with_its_inputs_until_it_is_named(stored):
    run = model(stored)
    behind = {artefact.folder for artefact in with_upstream([run])}
    stored.write_sample("notes", 9, 40)
    printed = run_mtadapt(stored.configure(training={"max_updates": 7}), "prune", "--delete")
    assert run.folder.name in printed
    assert behind <= folders(stored)
    assert not list(stored.folder.glob("results/store/decode/*"))
    before = folders(stored)
    run_mtadapt(stored, "prune", run.folder.name, "--delete")
    assert before - folders(stored) == {run.folder}
    assert "(clean 1" in run_mtadapt(stored, "prune", "--delete")


def test_a_paused_training_stays(stored):
    run = model(stored)
    for path in (run.manifest, run.receipt, run.folder / "model.pt"):
        path.unlink()
    run_mtadapt(stored.configure(training={"max_updates": 7}), "prune", "--delete")
    assert (run.folder / "checkpoints/last.pt").exists()


@pytest.mark.parametrize("name", ["tiny", "models/tiny"])
def test_a_missing_folder_is_no_name_on_the_hub_and_its_last_copy_stays(project, name):
    save_tiny("t5", project / name)
    project.tiny(systems={"stock": {"direction": "en-fr", "pretrained": name}})
    plan = project.plan()
    with chdir(project.folder):
        copy = plan.pretrained.files(plan.trained["stock"]).folder
    project.build("models/stock/dict.en.txt")
    shutil.rmtree(project / name.split("/")[0])
    before = folders(project)
    refusal = run_mtadapt(project, "prune", "--delete", fails=True)
    assert f"systems.stock.pretrained: there is no folder {name}" in refusal
    assert f"{copy.name}/files" in refusal
    assert folders(project) == before

    del project.config["systems"]["stock"]
    assert "last copy" in run_mtadapt(project.configure(), "prune", "--delete")
    assert folders(project) == {copy}
    run_mtadapt(project, "prune", copy.name, "--delete")
    assert not folders(project)


def test_a_misspelt_folder_is_not_looked_for_on_the_hub(project):
    project.write("models/tiny/config.json", "{}")
    project.tiny(systems={"stock": {"direction": "en-fr", "pretrained": "models/tinny"}})
    with pytest.raises(UserError, match="there is no folder models/tinny"):
        project.plan()


def test_a_fault_that_no_table_meets_stops_pruning(stored):
    before = folders(stored)
    stored.configure(systems={"termed": {"like": "mine", "decode": {"glossary": "gone.csv"}}})
    assert "gone.csv" in run_mtadapt(stored, "prune", "--delete", fails=True)
    assert folders(stored) == before


@pytest.mark.parametrize("config", [{"data": "demo"}, {"data": "public", "budget": "laptop"}])
def test_the_built_in_studies_can_be_pruned(project, config):
    plan = project.configure(config).plan()
    require_resolved(plan)
    assert any(artefact.stage.name == "score" for artefact in plan.store)


def test_a_shared_file_counts_once_and_is_freed_only_with_its_last_folder(project):
    for name in ("first", "second"):
        project.write(f"results/store/train/{name}-{name[0].encode().hex() * 6}/log", b"x" * 10)
    first, second = sorted(folders(project))
    (first / "model.pt").write_bytes(b"x" * 1000)
    os.link(first / "model.pt", second / "model.pt")
    both = inventory.take_inventory(project.tiny().plan(), (), ())
    assert inventory.bytes_taken(both) == inventory.bytes_freed(both) == 1020
    assert inventory.bytes_freed(both[:1]) == 10
