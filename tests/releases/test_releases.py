"""What a release offered and stored keeps working."""

import json
import subprocess
from pathlib import Path

import pytest
import sacrebleu
import yaml

import mtadapt
from forked import run_mtadapt, run_snakemake, updated_runs
from mtadapt.documents import second_tries
from mtadapt.errors import UserError
from mtadapt.stages import SPECS
from mtadapt.translator.flags import faults_of
from mtadapt.translator.translator import Translator
from projects import Project
from releases import planned_keys

KEYS = json.loads(planned_keys.FILE.read_text())
TABLE = "results/tables/mine.tsv"


@pytest.mark.parametrize("title", planned_keys.CONFIGS)
def test_every_released_key_stays_the_same(tmp_path, title):
    artefacts = planned_keys.planned(tmp_path, planned_keys.CONFIGS[title])
    released = set(" ".join(KEYS[title].values()).split())
    # Each comes after its inputs, so the first one named is a cause.
    assert [a.folder.relative_to(tmp_path) for a in artefacts if a.key not in released][:5] == []
    assert planned_keys.by_stage(artefacts) == KEYS[title]


def test_the_released_keys_cover_every_stage():
    assert {stage for keys in KEYS.values() for stage in keys} == set(SPECS)


def unpacked(archive, folder):
    # Unlike Python's, this tar keeps the times of links.
    subprocess.run(["tar", "xf", Path(__file__).with_name(archive)], cwd=folder, check=True)
    project = Project(folder / "project")
    project.config = yaml.safe_load((project / "config.yaml").read_text())
    return project


@pytest.fixture
def stored(tmp_path):
    """The project of commit 7f4761b, with its exports beside it, after the upgrade step."""
    project = unpacked("format_1.tar.xz", tmp_path)
    return project.configure(systems={"primed": {"priming": {"recipe": "paper"}}})


def translation(project, system):
    return (project / f"results/translations/{system}/exam.txt").read_text()


def changes(project, new, old):
    lines = zip(project.lines("exam.en"), new.splitlines(), old.splitlines(), strict=True)
    return [(source, now, before) for source, now, before in lines if now != before]


def assert_only_faulty_lines_changed(project, new, old):
    """A line is now tried again if it lacked words, or failed a check."""
    changed = changes(project, new, old)
    assert len(changed) <= old.count("\n") / 2
    for source, now, before in changed:
        faults = [len(list(faults_of(source, text, ("en", "fr")))) for text in (now, before)]
        assert len(now) > len(before) or faults[0] < faults[1], now


def bleu(project, text):
    return sacrebleu.corpus_bleu(text.splitlines(), [project.lines("exam.fr")]).score


def assert_export_translates_as_before(project, system, monkeypatch):
    """Its first tries are the stored lines, but for those that broke off. Checks cost no BLEU."""
    translator = mtadapt.load(project.folder.with_name(f"export_{system}"))
    text, before = (project / "exam.en").read_text(), translation(project, system)
    delivered = translator.translate(text)
    assert_only_faulty_lines_changed(project, delivered, before)
    monkeypatch.setattr(second_tries, "_may_be_mended", lambda *_: False)
    assert bleu(project, delivered) >= bleu(project, translator.translate(text))
    monkeypatch.setattr(Translator, "_covering", lambda _, lines, parts, firsts, barred: firsts)
    changed = changes(project, translator.translate(text), before)
    assert len(changed) < before.count("\n") / 3
    assert all(len(now) > len(earlier) for _, now, earlier in changed)


def test_a_stored_project_translates_at_once_and_trains_nothing_again(stored):
    systems = stored.config["tables"]["mine"]["systems"]
    before = {system: translation(stored, system) for system in systems}
    for system in ("base", "pair", "primed"):
        run_mtadapt(stored, "translate", system, "exam.en", "--lines", "--output=out.txt")
        assert_only_faulty_lines_changed(stored, (stored / "out.txt").read_text(), before[system])
    assert "states no `budget`" in run_snakemake(stored, TABLE)
    assert not updated_runs(stored)
    for system in systems:
        now = translation(stored, system)
        assert_only_faulty_lines_changed(stored, now, before[system])
    assert all(float(row["exam"]) > 30 for row in stored.table(TABLE))
    assert run_mtadapt(stored, "status").rstrip().endswith("is up to date.")


def test_a_stored_training_resumes_and_a_stored_model_can_be_a_parent(stored):
    folder = (stored / "results/models/base/model.pt").resolve().parent
    before = stored.json(folder / "bundle.json")
    for name in ("bundle.json", ".finished.json"):
        (folder / name).unlink()
    after = stored.json(stored.configure(budget="demo").build("models/base/bundle.json"))
    assert (after["updates"], after["validations"]) == (before["updates"], before["validations"])
    stored.configure(systems={"child": {"from": "base", "training": {"max_updates": 2}}})
    assert stored.json(stored.build("models/child/bundle.json"))["dev_bleu"] > 30


def test_the_earlier_default_budget_trains_no_new_model(stored):
    stored.configure(systems={"child": {"from": "base"}})
    with pytest.raises(UserError, match=r"'child' is due for training.* Add `budget: laptop`"):
        stored.build("models/child/bundle.json")


def test_stored_held_out_sets_stay_unless_they_were_wrong(tmp_path):
    """The project is that of commit 32caed7."""
    project = unpacked("held_out.tar.xz", tmp_path)
    stored = {
        folder.name.partition("-")[0]: project.lines(folder / "text.en")
        for folder in project.folder.glob("results/store/select/*")
    }
    run_mtadapt(project, "prune", "--delete")
    run_mtadapt(project, "export", "mine", "exported")
    run_snakemake(project, TABLE)
    assert not updated_runs(project)
    now = {name: project.lines(project.build(f"corpora/{name}/imported.en")) for name in stored}
    assert (now["tune"], now["exam"]) == (stored["tune"], stored["exam"])
    assert len(set(stored["repeats"])) == 3
    assert len(set(now["repeats"])) == 20 and set(now["repeats"]) > set(stored["repeats"])


@pytest.mark.parametrize("system", ["int8", "primed"])
def test_a_stored_export_translates_as_before(stored, system, monkeypatch):
    assert_export_translates_as_before(stored, system, monkeypatch)


@pytest.fixture
def pretrained(tmp_path):
    """The project of commit 32caed7 that has a pretrained parent, with its exports beside it."""
    return unpacked("pretrained.tar.xz", tmp_path)


def test_children_of_a_pretrained_model_translate_at_once(pretrained):
    for system in ("tuned", "light", "primed", "pair"):
        run_mtadapt(pretrained, "translate", system, "exam.en", "--lines", "--output=out.txt")
        now = (pretrained / "out.txt").read_text()
        assert_only_faulty_lines_changed(pretrained, now, translation(pretrained, system))


def test_their_table_is_made_again_without_training(pretrained):
    """That release took a file that was saved again for the earlier one, by an alias."""
    before = {row["id"]: float(row["exam"]) for row in pretrained.table(TABLE)}
    (imported,) = pretrained.folder.glob("results/store/import/notes-*")
    aliases = {"format": 1, "keys": {"0" * 12: imported.name.rpartition("-")[2]}}
    pretrained.write("results/store/aliases.json", json.dumps(aliases))
    pretrained.write("notes.en", (pretrained / "notes.en").read_text().replace("\n", "\r\n"))
    run_snakemake(pretrained, TABLE)
    assert not updated_runs(pretrained)
    now = {row["id"]: float(row["exam"]) for row in pretrained.table(TABLE)}
    assert now == pytest.approx(before, abs=2)
    assert run_mtadapt(pretrained, "status").rstrip().endswith("is up to date.")


def test_a_stored_child_of_a_pretrained_model_can_be_a_parent(pretrained):
    parent = pretrained.json("results/models/tuned/bundle.json")
    weights = (pretrained / "results/models/tuned/model.pt").resolve()
    pretrained.configure(systems={"child": {"from": "tuned", "training": {"max_updates": 2}}})
    child = pretrained.json(pretrained.build("models/child/bundle.json"))
    assert pretrained.build("models/tuned/model.pt").samefile(weights)
    assert child["dev_bleu"] >= parent["dev_bleu"] - 1 > 10


@pytest.mark.parametrize("system", ["tuned", "primed"])
def test_a_stored_export_of_a_pretrained_model_translates_as_before(
    pretrained, system, monkeypatch
):
    assert_export_translates_as_before(pretrained, system, monkeypatch)
