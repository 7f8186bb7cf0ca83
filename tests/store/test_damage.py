"""Damaged files are named, and made again with as little work as can be."""

import os
import shutil

import pytest

from forked import run_mtadapt, run_snakemake, updated_runs
from mtadapt.store.files import read_manifest, write_manifest

TABLE = "results/tables/mine.tsv"


def only(project, pattern):
    (path,) = project.folder.glob(f"results/store/{pattern}")
    return path


def halve(path):
    os.truncate(path, path.stat().st_size // 2)


def as_the_first_release_stored_it(project):
    for receipt in project.folder.glob("results/store/*/*/.finished.json"):
        write_manifest(
            receipt, {k: v for k, v in read_manifest(receipt).items() if k != "checksums"}
        )


@pytest.mark.parametrize("is_old", [False, True])
@pytest.mark.parametrize("pattern", ["encode/*/ids.fr", "clean/*/text.en"])
def test_no_model_is_trained_on_damaged_data(stored, pattern, is_old):
    if is_old:
        as_the_first_release_stored_it(stored)
    path, table = only(stored, pattern), stored.table(TABLE)[0]
    whole = path.read_bytes()
    halve(path)
    shutil.rmtree(stored / "results/store/train")
    assert f"{path.relative_to(stored.folder)} is damaged" in run_snakemake(stored, TABLE)
    assert path.read_bytes() == whole
    assert stored.table(TABLE)[0]["exam_chrf"] == table["exam_chrf"]


@pytest.mark.parametrize("is_old", [False, True])
def test_a_deleted_model_is_named_everywhere_and_comes_back(stored, is_old):
    if is_old:
        as_the_first_release_stored_it(stored)
    model = only(stored, "train/*/model.pt")
    model.unlink()
    name = str(model.relative_to(stored.folder))
    assert f"damaged or missing files: {name}" in run_mtadapt(stored, "status")
    assert name in run_mtadapt(stored, "translate", "mine", "exam.en", fails=True)
    assert f"{name} is missing" in run_mtadapt(stored, "verify", fails=True)
    assert "rule train:" in run_snakemake(stored, TABLE, "-n")
    assert model.with_name("bundle.json").exists()
    run_snakemake(stored, TABLE)
    assert (stored / "results/models/mine/model.pt").stat().st_size
    assert "No damage" in run_mtadapt(stored, "verify")


@pytest.mark.parametrize("name", ["ctranslate2/model.bin", "bundle.json", ".finished.json"])
def test_an_intact_checkpoint_mends_its_bundle(stored, name):
    folder = only(stored, "train/*/model.pt").parent
    converted, bundle = (
        (folder / "ctranslate2/model.bin").read_bytes(),
        read_manifest(folder / "bundle.json"),
    )
    shutil.rmtree(folder / "checkpoints")
    halve(folder / name)
    assert f"{name} is damaged" in run_snakemake(stored, TABLE)
    assert not updated_runs(stored)
    assert (folder / "ctranslate2/model.bin").read_bytes() == converted
    assert read_manifest(folder / "bundle.json") == bundle


def test_a_run_of_an_earlier_config_is_mended_as_the_message_says(stored):
    converted = only(stored, "train/*/ctranslate2/model.bin")
    converted.unlink()
    stored.configure(training={"max_updates": 7})
    assert " damaged " in run_mtadapt(stored, "runs")
    advice = run_mtadapt(stored, "export", converted.parent.parent.name, "out", fails=True)
    run_mtadapt(stored, *advice.partition("again: mtadapt ")[2].split())
    assert converted.exists()


def test_verify_finds_what_size_and_time_hide_and_the_next_run_mends_it(stored):
    path = only(stored, "table/*/table.tsv")
    whole, before = path.read_bytes(), path.stat()
    path.write_bytes(whole.replace(b"mine", b"mind"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    for command in (["show", TABLE], ["verify"]):
        assert "table.tsv is damaged" in run_mtadapt(stored, *command, fails=True)
    run_snakemake(stored, TABLE)
    assert path.read_bytes() == whole


def test_a_folder_that_is_read_through_another_comes_back(stored):
    shutil.rmtree(stored / "results/store/encode")
    run_snakemake(stored.configure(training={"max_updates": 3}), TABLE)
    assert stored.table(TABLE)[0]["updates"] == "3"


def test_damaged_caches_and_specs_cost_nothing(stored):
    for path in stored.folder.glob("results/store/*/*/spec.json"):
        halve(path)
    stored.write("results/store/digests.json", "")
    assert "spec.json is damaged" in run_mtadapt(stored, "verify", fails=True)
    assert "no spec.json" in run_mtadapt(stored, "runs")
    assert "Nothing to be done" in run_snakemake(stored, TABLE)
    assert "done" in run_mtadapt(stored, "runs")
