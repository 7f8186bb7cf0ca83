"""No command and no idle edit takes a trained model from its user."""

import openpyxl
import pytest

from forked import run_mtadapt, run_snakemake, updated_runs
from mtadapt.errors import UserError

TABLE = "results/tables/mine.tsv"


def model(project):
    plan = project.plan()
    return plan.models.model(plan.trained["mine"])


def taken_over(project):
    """The stored run that the training would reuse, once its text has been made."""
    project.build("models/mine/model.pt", last_step=False)
    return project.plan().store.equivalent(model(project))


def folders(project):
    return set(project.folder.glob("results/store/*/*/"))


def save_workbook(project, author, extra=()):
    book = openpyxl.Workbook()
    book.properties.creator = author
    for row in [
        ("en", "fr"),
        *zip(*map(project.lines, ("notes.en", "notes.fr")), strict=True),
        *extra,
    ]:
        book.active.append(row)
    book.save(project / "notes.xlsx")


def test_a_workbook_that_is_saved_again_trains_nothing(project):
    save_workbook(project.tiny(corpora={"notes": {"path": "notes.xlsx"}}), "first")
    project.build("models/mine/model.pt")
    first = model(project).key
    save_workbook(project, "second")
    assert model(project).key != first
    assert taken_over(project).key == first
    save_workbook(project, "second", [("A new pair.", "Une nouvelle paire.")])
    assert taken_over(project) is None


@pytest.mark.parametrize(
    "edit",
    [{"notes": {"encoding": "UTF-8"}, "tune": {"encoding": "utf-8"}}, {"exam": {"section": "ABS"}}],
)
def test_an_edit_that_training_does_not_read_trains_nothing(stored, edit):
    run_mtadapt(stored.configure(corpora=edit), "prune", "--delete")
    run_snakemake(stored, TABLE)
    assert not updated_runs(stored)


def test_a_run_is_used_by_its_id_whatever_became_of_the_config(stored):
    run, arguments = model(stored).folder.name, ["exam.en", "--lines", "--output=out.txt"]
    expected = (stored / "results/translations/mine/exam.txt").read_text()
    stored.configure(training={"max_updates": 7})
    assert run in run_mtadapt(stored, "translate", "mine", *arguments, fails=True)

    def translated(name):
        run_mtadapt(stored, "translate", name, *arguments)
        return (stored / "out.txt").read_text()

    assert translated(run) == expected
    stored.write("config.yaml", "systems: [this is no longer a config")
    run_mtadapt(stored, "export", run, "exported")
    (stored / "config.yaml").unlink()
    by_id, by_export = map(translated, (run, "exported"))
    assert by_id == by_export
    assert by_id.count("\n") == expected.count("\n")


@pytest.mark.parametrize("config", [None, "{}\n"])
def test_pruning_without_a_config_is_refused(stored, config):
    before = folders(stored)
    (stored / "config.yaml").rename(stored / "mine.yaml")
    if config:
        stored.write("config.yaml", config)
    for more in ([], ["--config", "budget=demo"]):
        assert "no config.yaml" in run_mtadapt(stored, "prune", "--delete", *more, fails=True)
    assert "no config.yaml" in run_mtadapt(stored, "runs")
    run_mtadapt(stored, "prune", "--delete", "--configfile", "mine.yaml")
    assert folders(stored) == before


def test_pruning_keeps_unfinished_work_that_no_table_uses(stored):
    stored.write_sample("mono", 5, 1)
    stored.configure(
        corpora={
            "mono": {"path": "mono.en", "langs": ["en"]},
            "back": {"translate": {"from": ["mono"], "with": "mine", "shards": 2}},
        }
    )
    stored.build("corpora/back/imported.en", last_step=False)
    stored.build("scores/mine/tune.json")
    before = folders(stored)
    run_mtadapt(stored, "prune", "--delete")
    assert folders(stored) == before


class TestHeldOutSets:
    @pytest.fixture
    def split(self, project):
        project.configure(
            data="none",
            direction="en-fr",
            corpora={
                "memory": {"path": "memory.tsv"},
                "exam": {"select": {"from": "memory", "hold_out": 20}, "role": "test"},
            },
        )
        self.write(project, range(200))
        return project

    @staticmethod
    def write(project, numbers):
        project.write("memory.tsv", "".join(f"Line {n}.\tLigne {n}.\n" for n in numbers))

    @staticmethod
    def lines(project):
        return project.lines(project.build("corpora/exam/imported.fr"))

    def test_they_stay_while_their_corpus_grows(self, split):
        first = self.lines(split)
        for numbers in (range(400), reversed(range(600))):
            self.write(split, numbers)
            run_mtadapt(split, "prune", "--delete")
            assert self.lines(split) == first
            key = split.plan().corpora.imported("exam").key
            run_mtadapt(split, "prune", "--delete")
            assert split.plan().corpora.imported("exam").key == key

    def test_pruning_forgets_no_split(self, split):
        first = self.lines(split)
        self.write(split, range(400))
        self.lines(split.configure(corpora={"exam": {"select": {"hold_out": 30}}}))
        run_mtadapt(split, "prune", "--delete")
        assert self.lines(split.configure(corpora={"exam": {"select": {"hold_out": 20}}})) == first

    def test_a_line_that_goes_is_reported_and_refuses_older_outputs(self, split, caplog):
        first = self.lines(split)
        split.write("rival.txt", "".join(f"{line}\n" for line in first))
        split.configure(systems={"rival": {"outputs": {"exam": "rival.txt"}}})
        self.write(split, range(400))
        assert split.json(split.build("scores/rival/exam.json"))["chrf"] == 100
        self.write(split, (n for n in range(400) if f"Ligne {n}." != first[0]))
        assert self.lines(split) == first[1:]
        assert "1 of the 20 lines that were held out" in caplog.text
        with pytest.raises(UserError, match=r"rival\.txt was made for other lines"):
            split.build("scores/rival/exam.json")
