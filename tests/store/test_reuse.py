"""A job whose settings and text equal a stored one's is taken over, whatever its key."""

import shutil

from forked import run_mtadapt, run_snakemake, updated_runs
from mtadapt.stages.corpora import CleanSpec
from mtadapt.store.jobs import log_of, warnings_in, was_reused

TABLE = "results/tables/mine.tsv"


def model(project, system="mine"):
    plan = project.plan()
    return plan.models.model(plan.trained[system])


def weights(project):
    return (project / "results/models/mine/model.pt").read_bytes()


def prepend(project, english, french):
    for lang, line in (("en", english), ("fr", french)):
        project.write(f"notes.{lang}", "\n".join([line, *project.lines(f"notes.{lang}"), ""]))


def test_a_line_that_cleaning_removes_trains_nothing(stored):
    first, before, rows = model(stored).key, weights(stored), stored.table(TABLE)
    prepend(stored, "An empty translation.", "")
    assert model(stored).key != first
    run_snakemake(stored, TABLE)
    assert not updated_runs(stored)
    assert was_reused(log_of(model(stored)))
    assert weights(stored) == before
    assert stored.table(TABLE) == rows


def test_a_line_that_cleaning_keeps_trains_again(stored):
    before = weights(stored)
    prepend(stored, "A new pair of lines.", "Une nouvelle paire de lignes.")
    run_snakemake(stored, TABLE)
    assert updated_runs(stored) == {model(stored).folder.name}
    assert weights(stored) != before


def test_a_system_is_done_as_soon_as_its_text_proves_the_same(stored):
    expected = (stored / "results/translations/mine/exam.txt").read_text()
    prepend(stored, "An empty translation.", "")
    assert " due " in run_mtadapt(stored, "status")
    stored.build("corpora/notes/cleaned.en")
    assert " done " in run_mtadapt(stored, "status")
    run_mtadapt(stored, "translate", "mine", "exam.en", "--lines", "--output=out.txt")
    assert (stored / "out.txt").read_text() == expected


def test_a_damaged_model_is_not_taken_over(stored):
    before = weights(stored)
    (model(stored).folder / "model.pt").write_bytes(before[:-4] + b"oops")
    shutil.rmtree(model(stored).folder / "checkpoints")
    prepend(stored, "An empty translation.", "")
    run_snakemake(stored, TABLE)
    assert updated_runs(stored) == {model(stored).folder.name}


def test_an_interrupted_training_resumes_under_its_new_key(stored):
    folder = model(stored).folder
    for name in ("bundle.json", ".finished.json"):
        (folder / name).unlink()
    prepend(stored, "An empty translation.", "")
    run_snakemake(stored, TABLE)
    assert model(stored).folder != folder
    assert not updated_runs(stored)


def test_a_changed_precision_trains_again(stored):
    run_snakemake(stored.configure(resources={"mixed_precision": True}), TABLE)
    assert updated_runs(stored) == {model(stored).folder.name}


def test_a_corrected_step_leaves_the_stored_model_in_use_until_it_has_run(stored, monkeypatch):
    expected = (stored / "results/translations/mine/exam.txt").read_text()
    corrected = CleanSpec.stage._replace(version=CleanSpec.stage.version + 1)
    monkeypatch.setattr(CleanSpec, "stage", corrected)
    arguments = ["translate", "mine", "exam.en", "--lines", "--output=out.txt"]
    assert "trained by an earlier release" in run_mtadapt(stored, *arguments)
    assert (stored / "out.txt").read_text() == expected
    run_snakemake(stored, TABLE)
    assert not updated_runs(stored)
    assert "earlier release" not in run_mtadapt(stored, *arguments)
    stored.configure(cleaning={"max_words": 8})
    assert "not with this config" in run_mtadapt(stored, *arguments, fails=True)


def test_a_jobs_warnings_outlive_its_log(project):
    project.tiny(training={"batch_tokens": 14})
    project.make("models/mine/model.pt")
    run_snakemake(project, "results/models/mine/model.pt", "--forcerun", "train")
    assert any("are not trained on" in line for line in warnings_in(log_of(model(project))))
