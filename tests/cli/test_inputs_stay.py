"""No output replaces a file that the command or the config reads."""

import os
import shutil
import subprocess
import sys

import pytest

from forked import run_mtadapt, run_snakemake
from projects import Project

SPLIT = '{"format": 1, "name": "exam", "corpus": "notes", "recipe": {}, "draw": ""}'
FILES = {
    "in.txt": "The dose.\n",
    "tm.en": "One.\nTwo.\n",
    "tm.fr": "Un.\nDeux.\n",
    "terms.csv": "en,fr\ndose,dose\n",
    "papers/a.tsv": "A cat.\tUn chat.\n",
    "code/mine.py": "from helper import keep\n",
    "code/helper.py": "def keep(*texts):\n    return True\n",
    "splits/exam.split.json": SPLIT,
    "more.yaml": "decode: {beam: 1}\n",
    "old.txt": "An earlier translation.\n",
    "export/old.txt": "An earlier translation.\n",
}
PAPERS = {"path": "papers/*.tsv", "langs": ["en", "fr"]}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("inputs")).tiny()
    project.build("models/mine/bundle.json")
    project.export("mine", project / "export")
    for name, content in FILES.items():
        project.write(name, content)
    (project / "link.fr").symlink_to("notes.fr")
    os.link(project / "in.txt", project / "twin.txt")
    return project.configure(
        corpora={"papers": {**PAPERS, "cleaning": {"filters": ["code/mine.py:keep"]}}},
        systems={"termed": {"like": "mine", "decode": {"glossary": "terms.csv"}}},
    )


@pytest.mark.parametrize(
    "command",
    [
        "translate mine in.txt --memory tm.{lang} -o tm.fr",
        "translate termed in.txt --flags terms.csv",
        "translate mine in.txt -o twin.txt",
        "translate mine in.txt -o link.fr",
        "translate mine in.txt -o papers/a.tsv",
        "translate mine in.txt -o code/helper.py",
        "translate mine in.txt -o splits/exam.split.json",
        "translate mine in.txt --configfile more.yaml -o more.yaml",
        "translate mine in.txt -o old.txt --flags old.txt",
        "translate ./export in.txt -o exam.fr",
        "translate ./export in.txt -o export/translator.json",
        "translate ./export in.txt -o export/models/0/bundle.json",
        "graph -o config.yaml",
        "graph -o tune.en",
    ],
)
def test_an_input_is_refused_as_an_output(built, command):
    victim = built / command.split()[-1]
    before = victim.read_bytes()
    assert "would overwrite" in run_mtadapt(built, *command.split(), fails=True)
    assert victim.read_bytes() == before


def test_the_config_of_another_directory_is_heeded(built, project):
    words = ["translate", "mine", built / "in.txt", "-d", built.folder, "-o", built / "exam.fr"]
    assert "at corpora.exam.path" in run_mtadapt(project, *words, fails=True)


def test_standard_input_is_an_input(built):
    words = [sys.executable, "-m", "mtadapt", "translate", "./export", "-o", "in.txt"]
    with (built / "in.txt").open() as source:
        done = subprocess.run(
            words, cwd=built.folder, stdin=source, capture_output=True, check=False
        )
    assert b"which is the text to translate" in done.stderr
    assert (built / "in.txt").read_text() == FILES["in.txt"]


@pytest.mark.parametrize("name", ["old.txt", "export/old.txt"])
def test_an_earlier_translation_is_replaced(built, name):
    run_mtadapt(built, "translate", "./export", "in.txt", "-o", name)
    assert (built / name).read_text() != FILES[name]


def test_an_export_does_not_hide_the_system_of_its_name(built, tmp_path):
    project = Project(shutil.copytree(built.folder, tmp_path / "copy", symlinks=True))
    shutil.copytree(project / "export", project / "mine")
    project.configure(built.config, training={"max_updates": 7})
    printed = run_mtadapt(project, "translate", "mine", "in.txt", fails=True)
    assert "write ./mine" in printed and "has not been trained" in printed
    for folder in ("./mine", "export"):
        run_mtadapt(project, "translate", folder, "in.txt")


def test_a_target_does_not_replace_a_file_that_the_config_reads(project):
    name = "results/translations/rival/exam.txt"
    project.tiny(systems={"rival": {"direction": "en-fr", "outputs": {"exam": name}}})
    project.write(name, (project / "exam.fr").read_text())
    printed = run_snakemake(project, "results/scores/rival/exam.json", fails=True)
    assert "is a file that the config reads" in printed
    assert not (project / name).is_symlink()
