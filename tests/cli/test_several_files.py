"""A release in one command: folders, several memories, the tables for a reviewer and exit codes."""

import io
import os
import resource
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from mtadapt.cli import systems
from mtadapt.cli.main import main
from mtadapt.documents.outcomes import REVIEW_COLUMNS
from mtadapt.translator.flags import Flag
from stand_in_models import stand_in

HEADER = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\nLanguage: fr\\n"\n'
FRENCH = {
    "The door is open.": "La porte est ouverte.",
    "The window is shut.": "La fenêtre est fermée.",
    "Take 5 steps.": "Faites 6 pas.",
    "=Take 5 steps.": "=Faites 6 pas.",
}


def catalogue(*messages):
    return HEADER + "".join(
        f'\nmsgid "{source}"\nmsgstr "{target}"\n' for source, target in messages
    )


@pytest.fixture
def translate(project, monkeypatch, caplog):
    """Runs the command with a model that knows `FRENCH`, and returns its exit code."""

    def opened(description, base, device, glossaries, memories):
        run.translators.append(stand_in(FRENCH.get, glossaries=glossaries, memories=memories))
        return run.translators[-1]

    def run(words):
        caplog.clear()
        monkeypatch.setattr(sys, "argv", ["mtadapt", "translate", "./export", *words.split()])
        try:
            main()
        except SystemExit as stop:
            return stop.code
        return 0

    run.translators = []
    monkeypatch.chdir(project.folder)
    monkeypatch.setattr(systems.Description, "of_export", lambda _: stand_in()._description)
    monkeypatch.setattr(systems, "DocumentTranslator", opened)
    monkeypatch.setattr(systems, "tune_process", lambda device: device)
    project.write("in/a.txt", "The door is open.\n")
    project.write("in/deep/b.pot", catalogue(("Take 5 steps.", ""), ("Yes", "Oui")))
    return run


def files_in(folder):
    paths = (path for path in Path(folder).rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


def test_a_folder_keeps_its_tree_and_shares_one_model_and_one_table(translate, project, caplog):
    for name in ("in/logo.png", "in/Makefile", "in/.git/c.txt", "in/out/earlier.txt"):
        project.write(name, "Not to be translated.\n")
    assert translate("in -o in/out --flags flags.tsv") == 0
    written = files_in("in/out")
    assert set(written) == {"a.txt", "deep/b.po", "earlier.txt"} and len(translate.translators) == 1
    assert written["a.txt"] == b"La porte est ouverte.\n"
    (flag,) = project.table("flags.tsv")
    assert tuple(flag) == Flag._fields and flag["place"].startswith("in/deep/b.pot, ")
    assert "2 file(s) of other kinds: in/Makefile, in/logo.png" in caplog.text
    assert (
        "Wrote 2 file(s) to in/out. Of 2 segment(s), 0 came from the memory, 2 came" in caplog.text
    )
    assert "Skipped: 1 already translated" in caplog.text


def test_one_file_goes_into_a_folder_that_is_named_with_a_slash(translate):
    assert translate("--fuzzy in/deep/b.pot -o out/") == 0
    assert set(files_in("out")) == {"b.po"}


def test_a_malformed_file_is_refused_with_its_line_and_the_others_go_on(translate, project, caplog):
    project.write("in/bad.xlf", "<xliff>\n<file>\n</xliff>")
    project.write("in/latin.txt", b"One.\nTh\xe9.\n")
    project.write("table.csv", "1,The door is open.\n")
    assert translate("in table.csv -o out --fail-on number") == 1
    assert set(files_in("out")) == {"a.txt", "deep/b.po"}
    errors = [message for message in caplog.messages if message.startswith("error")]
    assert "line 3" in errors[0] and "in/latin.txt, line 2" in errors[1]
    assert errors[3].endswith("3 file(s) were not translated: in/bad.xlf, in/latin.txt, table.csv")


@pytest.mark.parametrize(("kinds", "code"), [("loop,number", 3), ("loop --fail-on empty", 0)])
def test_a_flag_fails_the_build_only_if_asked_and_the_output_is_written(translate, kinds, code):
    assert translate(f"in -o out --fail-on {kinds}") == code
    assert "Faites 6 pas." in files_in("out")["deep/b.po"].decode()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("in -o out --fail-on numbers", "unknown kind 'numbers'; did you mean 'number'?"),
        ("in", "go to a folder. Name it with --output"),
        ("in/a.txt other/c.txt -o out.txt", "out.txt names a file"),
        ("in other -o out", "in/deep/b.pot and other/deep/b.po would both be written"),
        ("in absent.txt -o out", "There is no file absent.txt"),
        ("in -o out --format text", "For --format, name the files"),
        ("in -o in", "overwrite in/a.txt, which is the text to translate"),
        ("in -o linked", "overwrite linked/a.txt, which is the text to translate"),
        ("in -o other --memory other/*/*.po", "overwrite other/deep/b.po, which is the memory"),
        ("in -o out --memory *.tmx", "There is no memory that fits"),
        ("in -o out --flags out/a.txt", "--flags would overwrite the translation"),
        ("in -o out --flags t.tsv --review t.tsv", "--review would overwrite the file of --flags"),
        ("in -o out --review in/a.txt", "which is the text to translate"),
        ("in -o out --review in/a.txt/t.tsv", "is no folder to write in"),
    ],
)
def test_a_refusal_comes_before_any_work(translate, project, caplog, words, message):
    project.write("other/c.txt", "The window is shut.\n")
    project.write("other/deep/b.po", catalogue(("Yes", "Oui")))
    (project / "linked").mkdir()
    os.link("in/a.txt", "linked/a.txt")
    before = files_in(".")
    assert translate(words) == 1 and message in caplog.text
    assert files_in(".") == before and not translate.translators


def test_a_pattern_that_the_shell_expanded_gives_no_documents(translate, capsys):
    assert translate("in/a.txt --memory first.po second.po -o out") == 2
    assert "put a pattern in quotes" in capsys.readouterr().err


def test_a_piped_file_is_not_overwritten(translate, project, monkeypatch, caplog):
    content = (project / "in/a.txt").read_bytes()
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert translate("-o in/a.txt") == 1 and "which is the text to translate" in caplog.text
    assert (project / "in/a.txt").read_bytes() == content


def test_every_memory_counts_the_later_wins_and_an_idle_one_is_named(translate, project, caplog):
    project.write("text.txt", "The door is open.\nThe window is shut.\n")
    project.write("main.tsv", "The door is open.\tPorte ouverte.\nThe window is shut.\tClose.\n")
    project.write("weeks/1.po", catalogue(("The door is open.", "Entrez.")))
    project.write("weeks/2.po", catalogue(("The door is open.", "La porte bâille.")))
    project.write("weeks/3.po", catalogue(("Nothing like it", "Rien de tel")))
    project.write("terms.tsv", "porte\tdoor\n")
    words = "text.txt -o out.txt --memory main.tsv --memory weeks/*.po --glossary terms.tsv"
    assert translate(words) == 0
    assert project.lines("out.txt") == ["La porte bâille.", "Close."]
    assert "Of 2 segment(s), 2 came from the memory." in caplog.text
    warnings = "\n".join(message for message in caplog.messages if message.startswith("warning"))
    assert "weeks/3.po" in warnings and "main.tsv" not in warnings
    assert "terms.tsv seems to be the wrong way round" in warnings


def test_the_review_has_every_segment_with_the_doubtful_first(translate, project):
    project.write("in/c.txt", "The window is shut.\n=Take 5 steps.\n")
    project.write("memory.tsv", "The door is open.\tEntrez.\n")
    assert translate("in -o out --memory memory.tsv --review review.tsv") == 0
    rows = project.table("review.tsv")
    assert tuple(rows[0]) == REVIEW_COLUMNS
    assert ["number" in row["kinds"] for row in rows] == [True, True, False, False]
    assert "'=Take 5 steps." in [row["source"] for row in rows[:2]]
    last = [rows[-1][column] for column in ("place", "origin", "match_percent")]
    assert last == ["in/a.txt, line 1", "memory", "100"]


WRITING = """
import os, sys
from pathlib import Path
from mtadapt.cli.outputs import OutputFile, write_all
write = Path.write_bytes
def stopped(path, content):
    write(path, content)
    if len(content) > 100:
        os.kill(os.getpid(), int(sys.argv[1]))
Path.write_bytes = stopped
write_all({OutputFile("old.txt"): b"New.", OutputFile("new/deep/long.txt"): b"a" * 9999})
"""


@pytest.mark.parametrize(
    ("stop", "most_bytes", "said"),
    [(signal.SIGTERM, 10**6, ""), (signal.SIGHUP, 10**6, ""), (0, 1000, "File too large")],
)
def test_a_signal_or_a_full_disk_leaves_all_as_it_was(project, stop, most_bytes, said):
    project.write("old.txt", "Old.")
    done = subprocess.run(
        [sys.executable, "-B", "-c", WRITING, str(int(stop))],
        cwd=project.folder,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes)),
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == (128 + stop if stop else 1) and said in done.stderr
    assert os.listdir(project.folder) == ["old.txt"] and (project / "old.txt").read_text() == "Old."
