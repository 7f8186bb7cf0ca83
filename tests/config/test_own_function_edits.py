"""No edit to a user's function, or to a file that it reads, leaves an old result in place."""

import shutil
from contextlib import chdir

import pytest

from mtadapt.errors import UserError
from mtadapt.plan import targets
from mtadapt.steps.runner import run_step
from mtadapt.store.jobs import Job
from mtadapt.store.traces import changed_reads
from projects import OFFLINE, Project

CLEANED = "corpora/notes/cleaned.en"
LINES = ["red", "green", "blue"]
KEEP = "def keep(source, target):\n    return source not in banned()\n"

# In each, `banned()` gives "red" by way of code that `keep` does not name.
INDIRECT_CODE = {
    "registry": """
RULES = []
def rule(function):
    RULES.append(function)
@rule
def colour():
    return "red"
def banned():
    return [each() for each in RULES]
""",
    "singledispatch": """
from functools import singledispatch
@singledispatch
def word(value):
    return ""
@word.register
def _(value: int):
    return "red"
def banned():
    return [word(1)]
""",
    "subclass": """
class Rule: pass
class Colour(Rule):
    word = "red"
def banned():
    return [each.word for each in Rule.__subclasses__()]
""",
    "global filled at import": """
WORDS = []
def load():
    WORDS.append("red")
count = load()
def banned():
    return WORDS
""",
    "globals": """
def rule_colour():
    return "red"
def banned():
    return [each() for name, each in list(globals().items()) if name.startswith("rule_")]
""",
    "default argument": """
WORDS = []
def unused(argument=WORDS.append("red")): pass
def banned():
    return WORDS
""",
    "else of the script's part": """
if __name__ == "__main__":
    WORDS = []
else:
    WORDS = ["red"]
def banned():
    return WORDS
""",
    "docstring": """
def banned():
    "red"
    return [banned.__doc__]
""",
}
# Each reads lists/words.txt, whose name the code never spells out.
READERS = {
    "at import": "WORDS = open(PATH).read().split()\ndef banned(): return WORDS",
    "when called": "def banned(): return PATH.read_text().split()",
    "for update": "def banned(): return open(PATH, 'r+').read().split()",
    "in a library": "import numpy\ndef banned(): return numpy.loadtxt(PATH, str, ndmin=1).tolist()",
    "in a thread": """
from concurrent.futures import ThreadPoolExecutor
def banned(): return ThreadPoolExecutor().submit(PATH.read_text).result().split()""",
    "declared": """
import subprocess
depends_on = ["lists"]
def banned(): return subprocess.check_output(["cat", PATH], text=True).split()""",
}
PATH = "from pathlib import Path\nPATH = Path(__file__).parent / 'lists' / ('words' + '.txt')\n"


@pytest.fixture
def notes(project):
    project.write("notes.tsv", "".join(f"{line}\t{line}\n" for line in LINES))
    project.write("lists/words.txt", "red\n")
    corpus = {"path": "notes.tsv", "langs": ["en", "fr"], "cleaning": {"filters": ["mine.py:keep"]}}
    return project.configure(OFFLINE, corpora={"notes": corpus})


def with_reader(project, code):
    project.write("mine.py", f"{PATH}{code}\n{KEEP}")
    return project


def kept(project):
    lines = project.lines(project.build(CLEANED))
    assert planned(project).manifest.exists(), "a finished run leaves nothing to do"
    return lines


def planned(project, target=CLEANED):
    with chdir(project.folder):
        return targets.resolve(project.plan(), target).file.artefact


@pytest.mark.parametrize("way", INDIRECT_CODE)
def test_an_edit_to_code_that_the_function_does_not_name_is_noticed(notes, way):
    notes.write("mine.py", INDIRECT_CODE[way] + KEEP)
    assert kept(notes) == ["green", "blue"]
    notes.write("mine.py", INDIRECT_CODE[way].replace("red", "blue") + KEEP)
    assert kept(notes) == ["red", "green"]


@pytest.mark.parametrize("way", READERS)
def test_a_changed_file_is_noticed_and_undoing_the_change_costs_nothing(notes, way):
    assert kept(with_reader(notes, READERS[way])) == ["green", "blue"]
    notes.write("lists/words.txt", "blue\n")
    assert kept(notes) == ["red", "green"]
    for word in ("red", "blue"):
        notes.write("lists/words.txt", f"{word}\n")
        assert planned(notes).manifest.exists()
        assert word not in kept(notes)


def test_a_file_that_the_code_names_counts_though_python_never_opens_it(notes):
    code = "import subprocess\ndef banned(): return subprocess.check_output(%r, text=True).split()"
    assert kept(with_reader(notes, code % ["cat", "lists/words.txt"])) == ["green", "blue"]
    notes.write("lists/words.txt", "blue\n")
    assert kept(notes) == ["red", "green"]


@pytest.mark.parametrize(
    "files",
    [
        "PATH.parent.glob('*.txt')",
        "PATH.parent.rglob('*.txt')",
        "PATH.parent.iterdir()",
        "map(Path, __import__('glob').glob('lists/*.txt'))",
        "[each for each in (PATH, PATH.with_stem('more')) if each.exists()]",
    ],
)
def test_a_new_file_is_noticed_where_the_function_would_find_it(notes, files):
    with_reader(notes, f"def banned(): return [each.read_text().strip() for each in {files}]")
    assert kept(notes) == ["green", "blue"]
    notes.write("unrelated.txt", "blue\n")
    assert planned(notes).manifest.exists()
    notes.write("lists/more.txt", "blue\n")
    assert kept(notes) == ["green"]


def test_a_module_from_another_folder_counts_but_not_its_comments(notes):
    code = "import sys\nsys.path.append('lists')\nfrom colours import banned"
    notes.write("lists/colours.py", "def banned(): return ['red']\n")
    assert kept(with_reader(notes, code)) == ["green", "blue"]
    notes.write("lists/colours.py", "def banned(): return ['red']  # A comment\n")
    assert planned(notes).manifest.exists()
    notes.write("lists/colours.py", "def banned(): return ['tan']\n")
    assert kept(notes) == LINES


def test_what_the_function_writes_is_no_input(notes):
    code = """
import json, sqlite3, subprocess, tempfile
def banned():
    print("called", file=open("calls.log", "a"))
    count = Path("count.json")
    count.write_text(str(json.loads(count.read_text()) + 1 if count.exists() else 0))
    with sqlite3.connect("cache.db") as cache:
        cache.execute("create table if not exists calls (n)")
        cache.execute("insert into calls values (1)")
    subprocess.run("date +%N > now.txt", shell=True)
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "copy").write_text(open("now.txt").read())
    return ["red"]"""
    assert kept(with_reader(notes, code)) == ["green", "blue"]
    for name in ("calls.log", "count.json", "cache.db", "now.txt"):
        notes.write(name, "as another job leaves it")
    assert planned(notes).manifest.exists()


def test_what_forked_workers_read_counts(notes):
    with_reader(notes, READERS["when called"]).build(CLEANED, last_step=False)
    first = planned(notes)
    with chdir(notes.folder):
        run_step(Job(first.folder, threads=2))
        notes.write("lists/words.txt", "blue\n")
        assert changed_reads(first) == ["lists/words.txt"]


def test_a_pruned_results_key_is_not_used_for_other_content(notes):
    first = with_reader(notes, READERS["at import"]).build(CLEANED).parent
    shutil.rmtree(first)
    notes.write("lists/words.txt", "blue\n")
    assert planned(notes).folder != first


def test_a_copied_project_follows_its_own_files(notes, tmp_path_factory):
    with_reader(notes, READERS["at import"].replace("PATH", "PATH.resolve()")).build(CLEANED)
    copy = Project(tmp_path_factory.mktemp("copy [2]")).configure(notes.config)
    shutil.copytree(notes.folder, copy.folder, dirs_exist_ok=True)
    assert planned(copy).manifest.exists()
    copy.write("lists/words.txt", "blue\n")
    assert kept(copy) == ["red", "green"]


def test_equal_code_in_another_folder_reads_that_folders_files(notes):
    assert kept(with_reader(notes, READERS["at import"])) == ["green", "blue"]
    notes.write("other/mine.py", (notes / "mine.py").read_text())
    notes.write("other/lists/words.txt", "blue\n")
    notes.configure(corpora={"notes": {"cleaning": {"filters": ["other/mine.py:keep"]}}})
    assert kept(notes) == ["red", "green"]


def test_a_transformation_and_a_metric_follow_their_files_too(notes):
    code = f"""{PATH}
def rename(source, target): return PATH.read_text().strip(), target
def length(source, output, reference): return len(PATH.read_text().strip())"""
    notes.write("mine.py", code + "\ndef keep(source, target): return True")
    notes.write("rival.txt", "a\nb\nc\n")
    notes.configure(
        corpora={
            "notes": {"transform": "mine.py:rename"},
            "exam": {"path": "notes.tsv", "langs": ["en", "fr"], "role": "test"},
        },
        metrics={"length": {"function": "mine.py:length"}},
        systems={"rival": {"direction": "en-fr", "outputs": {"exam": "rival.txt"}}},
        tables={"judged": {"systems": ["rival"], "tests": ["exam"], "metrics": ["length"]}},
    )
    for word in ("red", "violet"):
        notes.write("lists/words.txt", f"{word}\n")
        assert notes.lines(notes.build("corpora/notes/transformed.en")) == [word] * 3
        (row,) = notes.table(notes.build("tables/judged.tsv"))
        assert float(row["exam_length"]) == len(word)


def test_a_file_that_changes_under_a_running_job_stops_it(notes):
    # Through the C library, the edit is as unseen as one from an editor.
    code = """
import ctypes
def banned():
    words = PATH.read_text().split()
    ctypes.CDLL(None).truncate(bytes(PATH), 0)
    return words"""
    with pytest.raises(UserError, match=r"lists/words\.txt has changed since this run started"):
        with_reader(notes, code).build(CLEANED)


@pytest.mark.parametrize(
    ("declared", "message"),
    [('["lost/*"]', r"there is no file lost/\*"), ('"lists"', "must be a list of paths")],
)
def test_a_faulty_depends_on_is_refused(notes, declared, message):
    with pytest.raises(UserError, match=f"mine.py: `depends_on`.*{message}"):
        with_reader(notes, f"depends_on = {declared}").build(CLEANED)
