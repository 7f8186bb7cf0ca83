"""What an export holds and says, and an export that breaks off."""

import os
import re
import resource
import signal

import openpyxl
import pytest
import requests

import mtadapt
from exported_models import serving
from forked import run_mtadapt
from mtadapt.errors import UserError
from mtadapt.exporting import runnable
from mtadapt.installation import PACKAGE
from mtadapt.translator.terms.glossary import Glossary
from projects import Project
from tiny_pretrained import save_tiny

TERMS = [("dose", "dose|doses"), ("R&D <unit>", "unité de R&D"), ("-itis", "-ite")]
PRIMED = {"from": "mine", "priming": {"retriever": "fuzzy", "train_min_sim": -1}}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("exports")).tiny()
    book = openpyxl.Workbook()
    book.properties.creator = "SECRET author"
    for row in [("en", "fr", "notes"), *((*term, "SECRET note") for term in TERMS)]:
        book.active.append(row)
    book.save(project / "terms.xlsx")
    # Cleaning removes this pair.
    for lang, line in (("en", "SECRET\n"), ("fr", "\n")):
        project.write(f"notes.{lang}", (project / f"notes.{lang}").read_text() + line)
    project.write("notes.ids", "SECRET-patient\n" * len(project.lines("notes.en")))
    project.configure(
        corpora={"notes": {"ids": "notes.ids"}},
        systems={
            "primed": {**PRIMED, "decode": {"min_sim": -1, "glossary": "terms.xlsx"}},
            "choosy": {"like": "primed", "decode": {"min_sim": "auto"}},
        },
    )
    project.build("translations/primed/exam.txt")
    return project


def files_with(folder, text):
    files = (path for path in folder.rglob("*") if path.is_file())
    return [path for path in files if os.fsencode(text) in path.read_bytes()]


def test_it_holds_only_what_translating_needs_and_says_what(built, tmp_path):
    printed = run_mtadapt(built, "export", "primed", tmp_path)
    pairs = built.segments("notes", cleaned=True)
    for said in (printed, (tmp_path / "README.md").read_text()):
        assert f"{len(pairs)} sentence pairs" in said and "glossary's 3 term(s)" in said
    assert not files_with(tmp_path, "SECRET") and not list(tmp_path.rglob("*.xlsx"))
    assert Glossary.read(tmp_path / "glossary.tmx", ["en", "fr"]).pairs() == TERMS
    source, target = pairs[-1].texts
    assert mtadapt.load(tmp_path).translate(source, "lines") == target


def test_it_translates_and_serves_with_its_own_code_alone(built, tmp_path):
    export = Project(tmp_path / "export")
    built.export("primed", export.folder)
    for left_out in ("plan", "training/loop.py", "corpora/cleaning", "exporting", "cli/naming.py"):
        assert (PACKAGE / left_out).exists() and not (export / "mtadapt" / left_out).exists()
    assert "langcodes[data]==" in (export / "requirements.txt").read_text()
    # A config that lies about must not make it look for a project.
    export.write("config.yaml", "data: none\n")
    export.write("text.md", "The *dose* is %s.\n")
    export.write("out.md", "An earlier output")
    command = ("-X", "importtime", "-m", "mtadapt", "translate", ".", "text.md", "-o", "out.md")
    imported = export.python(*command)
    assert not re.search(r"\| +(torch|snakemake)$", imported, re.MULTILINE)
    with serving(export.folder, tmp_path / "log") as address:
        fields, files = {"source": "en", "target": "fr"}, {"file": ("a.md", "The *dose* is %s.\n")}
        answer = requests.post(f"{address}/translate_file", fields, files=files, timeout=200)
        served = requests.get(answer.json()["translatedFileUrl"], timeout=200).content.decode()
    assert "%s" in served and served == (export / "out.md").read_text()
    assert "need mtadapt itself installed" in export.mtadapt("status", fails=True)


def test_a_system_that_never_primes_gives_no_sentence_away(built, tmp_path):
    threshold = built.build("thresholds/choosy.tsv").with_name("threshold.json")
    assert built.json(threshold)["min_sim"] is None
    assert "sentence pairs" not in run_mtadapt(built, "export", "choosy", tmp_path)
    assert not {"store", "index", "memory"} & {path.name for path in tmp_path.iterdir()}


@pytest.mark.parametrize("options", [[], ["--transformers"]])
def test_it_holds_no_path_of_the_users(project, tmp_path, options):
    folder = save_tiny("t5", tmp_path / "SECRET client" / "tiny")
    project.tiny(systems={"stock": {"direction": "en-fr", "pretrained": str(folder)}})
    project.build("models/stock/bundle.json")
    assert "it holds" in run_mtadapt(project, "export", "stock", "out", *options)
    assert not files_with(project / "out", "SECRET")


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_killed_export_is_no_obstacle(built, tmp_path, monkeypatch, number):
    with monkeypatch.context() as patch:
        patch.setattr(runnable, "write_manifest", lambda *_: os.kill(os.getpid(), number))
        run_mtadapt(built, "export", "mine", tmp_path, fails=True)
    assert any(tmp_path.iterdir()) == (number == signal.SIGKILL)
    run_mtadapt(built, "export", "mine", tmp_path)
    assert mtadapt.load(tmp_path).langs == ("en", "fr")
    assert not list(tmp_path.glob(".*"))


def test_a_lack_of_room_is_one_sentence_and_leaves_nothing(built, tmp_path):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, limits[1]))
    try:
        with pytest.raises(UserError, match=r"out could not be written: File too large\. Make"):
            built.export("mine", tmp_path / "out")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["model.bin", "subwords.model", "bundle.json", "translator.json"])
def test_a_truncated_file_is_named(built, tmp_path, name):
    built.export("mine", tmp_path)
    (path,) = tmp_path.rglob(name)
    os.truncate(path, path.stat().st_size // 2)
    with pytest.raises(UserError, match=rf"{name} is damaged or missing.*export again"):
        mtadapt.load(tmp_path)
