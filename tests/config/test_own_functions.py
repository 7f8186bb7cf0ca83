"""A user's own filters, transformations and metrics, and COMET."""

import re
import subprocess
from pathlib import Path

import pytest

from mtadapt.errors import UserError
from mtadapt.report.presentation import Presented
from mtadapt.store.artefacts import with_upstream
from prerequisites import require
from projects import CHECKOUT, texts

CODE = """
import re
from helpers import LONGEST

DIGIT = re.compile("[0-9]")

def has_no_digit(source, target):
    return not DIGIT.search(source)

def shout(source, target):
    return [(source, target), (source.upper(), target.upper())] if "7" in source else None

def excess(source, output, reference):
    return min(len(output) - len(reference), LONGEST)
"""
OWN = {
    "cleaning": {"filters": ["mine.py:has_no_digit"]},
    "metrics": {"excess": {"function": "mine.py:excess", "lower_is_better": True}},
    "systems": {name: {"direction": "en-fr", "outputs": {"exam": f"{name}.txt"}} for name in "ab"},
    "tables": {"judged": {"systems": ["a", "b"], "tests": ["exam"], "metrics": ["excess", "chrf"]}},
}


@pytest.fixture
def coded(project):
    project.tiny(OWN).write("mine.py", CODE)
    project.write("helpers.py", "LONGEST = 100\n")
    project.write_sample("exam", 3, 4)
    for name, tail in (("a", " and so on"), ("b", "!")):
        project.write(
            f"{name}.txt", "".join(f"{line}{tail}\n" for line in project.lines("exam.fr"))
        )
    return project


def test_a_filter_removes_what_it_refuses_and_is_named(coded):
    kept, everything = (texts(coded.segments("notes", cleaned)) for cleaned in (True, False))
    assert (
        kept and not any(re.search("[0-9]", en) for en, _ in kept) and len(kept) < len(everything)
    )
    removed = coded.table(coded.build("corpora/notes/removed.tsv"))
    assert {row["why"] for row in removed if row["reason"] == "own_filter"} == {
        "mine.py:has_no_digit"
    }


def test_a_transformation_changes_drops_and_adds_pairs(coded):
    coded.configure(corpora={"loud": {"select": {"from": "notes"}, "transform": "mine.py:shout"}})
    sevens = [line for line in coded.lines("notes.en") if "7" in line]
    assert sevens and coded.lines(coded.build("corpora/loud/transformed.en")) == [
        form for line in sevens for form in (line, line.upper())
    ]


def test_a_table_shows_the_metrics_that_it_chooses_each_with_its_test(coded):
    path = coded.build("tables/judged.tsv")
    first, second = coded.table(path)
    assert (first["exam_excess"], second["exam_excess"]) == ("10.00", "1.000")
    assert "exam" not in first and "exam_ter" not in first and float(second["exam_chrf_ci"]) > 0
    assert Presented.read(path).column("exam_excess")[1].change == 1


@pytest.mark.parametrize(
    ("file", "old", "new", "rerun"),
    [
        ("mine.py", "def shout", "# A comment\ndef whisper", set()),
        ("mine.py", "min(len", "max(len", {"own_metric"}),
        ("mine.py", "search(source)", "search(target)", {"clean", "train"}),
        # What runs as the file is loaded can bear on any of its functions.
        ("helpers.py", "100", "5", {"own_metric", "clean", "train"}),
        ("mine.py", "[0-9]", "[1-9]", {"own_metric", "clean", "train"}),
    ],
)
def test_an_edit_reruns_just_what_depends_on_it(coded, file, old, new, rerun):
    def planned():
        with pytest.MonkeyPatch.context() as patch:
            patch.chdir(coded.folder)
            plan = coded.plan()
            return {(a.stage.name, a.key) for a in with_upstream(map(plan.table, plan.layouts))}

    before = planned()
    coded.write(file, (coded / file).read_text().replace(old, new))
    assert {stage for stage, _ in planned() - before} & {"own_metric", "clean", "train"} == rerun


@pytest.mark.parametrize(
    ("old", "new", "target", "message"),
    [
        ("def excess", "def exces", "tables/judged.tsv", "unknown function 'excess'; did you mean"),
        ("def excess", "def  (", "tables/judged.tsv", r"mine.py is no valid Python.*line 13"),
        ("import re", "import re, lost", "tables/judged.tsv", "cannot be loaded: ModuleNotFound"),
        (
            "min(len",
            "str(len(output)) or (len",
            "tables/judged.tsv",
            "in place of a number, on line 1",
        ),
        (
            "not DIGIT",
            "DIGIT",
            "corpora/notes/cleaned.en",
            r"of True or False, on line 1 of 'notes': \w",
        ),
        (
            "not DIGIT",
            "1 / 0 or DIGIT",
            "corpora/notes/cleaned.en",
            r"ZeroDivisionError.*mine.py, line 8",
        ),
    ],
)
def test_a_faulty_function_is_named_with_its_line(coded, old, new, target, message):
    coded.write("mine.py", CODE.replace(old, new))
    with pytest.raises(UserError, match=f"(?=.*mine.py).*{message}"):
        coded.build(target)


def test_another_workflows_rule_can_make_a_file_that_a_corpus_reads(project):
    project.tiny(corpora={"made": {"path": "mine/filtered.en", "langs": ["en"]}})
    project.write(
        "Snakefile",
        f"""
configfile: "config.yaml"
module mt:
    snakefile: "{CHECKOUT}/Snakefile"
    config: config
use rule * from mt exclude all as mt_*
rule shout:
    input: "raw.en"
    output: "mine/filtered.en"
    shell: "tr a-z A-Z < {{input}} > {{output}}"
""",
    )
    target = "results/corpora/made/imported.en"
    for text in ("one\n", "two\n"):
        project.write("raw.en", text)
        project.python("-m", "snakemake", target, "-c1")
        assert project.lines(target) == [text.strip().upper()]
    project.configure(corpora={"made": {"path": "mine/other.en"}})
    assert "there is no file mine/other.en" in project.python(
        "-m", "snakemake", target, "-c1", fails=True
    )


def test_comet_scores_as_its_own_package_does(coded, tmp_path):
    """With a tiny random model: the published ones are far too large for a test."""
    python = CHECKOUT / ".comet/bin/python"
    require(python.exists(), "COMET, from `make setup-comet`")
    script = Path(__file__).with_name("tiny_comet.py")
    files = [coded / name for name in ("exam.en", "a.txt", "exam.fr")]
    made = subprocess.run(
        [python, "-I", script, tmp_path, *files], capture_output=True, text=True, check=True
    )
    coded.configure(
        metrics={
            "comet": {"comet": str(tmp_path / "checkpoints/model.ckpt"), "python": str(python)}
        },
        tables={"judged": {"systems": ["a"], "metrics": ["comet"]}},
    )
    (row,) = coded.table(coded.build("tables/judged.tsv"))
    assert float(row["exam_comet"]) == pytest.approx(100 * float(made.stdout.split()[-1]), abs=0.01)
    assert float(row["exam_comet_ci"]) > 0


def test_without_comets_environment_the_run_says_how_to_make_it(coded):
    coded.configure(tables={"judged": {"metrics": ["comet"]}})
    assert "-m venv .comet" in coded.snakemake("results/tables/judged.tsv", fails=True)
