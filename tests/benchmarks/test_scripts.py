"""The benchmarks that have a command of their own run, at a size that measures nothing."""

import re
import sys

import pytest

from benchmarks import (
    alignment,
    corpus_steps,
    documents,
    fuzzy,
    int8,
    pretrained,
    report,
    scoring,
    small_exports,
    wrong_languages,
    wrong_pairs,
)
from browsers import chromium
from projects import SHARED_DATA, needs_real_corpora
from stand_in_models import stand_in

SMALL_MODEL = "--model=sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


@pytest.fixture
def printed(monkeypatch, capsys):
    def run(script, *arguments):
        monkeypatch.setattr(sys, "argv", ["script", f"--mirror={SHARED_DATA}", *arguments])
        script.main()
        return capsys.readouterr().out

    return run


def test_fuzzy(tmp_path, monkeypatch):
    monkeypatch.setattr(fuzzy, "QUERIES", 20)
    real = [[f"w{n + step}" for step in range(12)] for n in range(0, 90, 3)]
    *costs, nearest, _ = fuzzy.measure(real, 300, {"data": "none"}, tmp_path)
    assert [line.split()[0] for line in costs] == ["index_words", *fuzzy.TIMED]
    assert ": 100.0% of " in nearest


def test_rescoring_leaves_the_shifted_lines_and_the_apostrophes_out():
    references = [f"c’est la ligne {n} du test" for n in range(500)]
    outputs = [line.replace("’", "'") for line in references]
    outputs[431:453] = ["rien"] * 22
    released, unshifted, alike, both = pretrained.rescored(outputs, references)
    assert released < min(unshifted, alike) and max(unshifted, alike) < both == pytest.approx(100)


def test_a_teachers_sources_are_messages_that_are_not_held_out(tmp_path):
    strings = [b"%s: could not open the file", b"could not read %s", b"pg_read_binary_file"]
    strings += [b"select oid from pg_catalog.pg_class", b"Could not open the table."]
    (tmp_path / "program").write_bytes(b"\0\xff".join(strings * 2))
    found = small_exports.messages_in([tmp_path / "program"], ["could not open the table"])
    assert found == ["could not open the file", "could not read %s"]


def test_report(tmp_path):
    chromium().quit()
    lines = tuple(f"Le pays {n} a deux villes." for n in range(5))
    figures = report.measure(lines, lines, 3, tmp_path)
    (page,) = tmp_path.glob("store/report/*/report.html")
    assert figures["MB"] == page.stat().st_size / 1e6 and "seconds to search" in figures
    assert all(f"system{number}" in page.read_text() for number in range(3))
    outputs = {(tmp_path / f"system{number}").read_text() for number in range(3)}
    assert len(outputs) > 1


def test_int8(project, printed, monkeypatch):
    project.tiny().build("models/mine/model.pt")
    monkeypatch.setattr(int8, "public_plan", lambda _: project.plan())
    assert f"mine\ttune\t{len(project.lines('tune.en'))}\t" in printed(int8, "mine")


@needs_real_corpora
def test_documents(tmp_path, monkeypatch, capsys):
    def load(_, glossary=None):
        return stand_in(str.upper, glossaries=[glossary] if glossary else [])

    monkeypatch.setattr("mtadapt.load", load)
    for measure in (documents.tags, documents.terms):
        measure(tmp_path, SHARED_DATA, 2)
    assert re.search(r"2 of 2 segments keep.*with the glossary", capsys.readouterr().out, re.DOTALL)


@needs_real_corpora
def test_scoring(printed, monkeypatch):
    monkeypatch.setattr(scoring, "NEWS", scoring.NEWS[:1])
    assert re.fullmatch(r"5: .*\n1x9: .*\n", printed(scoring, "5", "1x9"))


@needs_real_corpora
def test_corpus_steps(project, printed, monkeypatch):
    large = {"corpora": {"large": {"path": "large.{lang}", "langs": ["en", "fr"]}}}
    project.tiny(large, systems={"large": {"like": "mine", "train": ["large"]}})
    project.write_sample("large", 7, 40)
    monkeypatch.chdir(project.folder)
    monkeypatch.setattr(corpus_steps, "large_plan", lambda *_: project.plan())
    assert {"import", "clean", "encode", "tag"} <= set(printed(corpus_steps, "9").split())


@needs_real_corpora
def test_alignment(printed, monkeypatch):
    monkeypatch.setattr(alignment, "REAL", alignment.REAL[-1:])
    assert float(re.search(r"F1 (\S+),", printed(alignment, "20", SMALL_MODEL))[1]) > 0.8


@needs_real_corpora
def test_the_language_filter_keeps_right_chinese_and_removes_planted_lines(printed):
    lines = printed(wrong_languages, "nejm_dev")
    right = re.findall(r"as it is: (\S+)%", lines)
    planted = re.findall(r"(?:swapped|not \w+): (\S+)%", lines)
    assert len(right) == 2 and max(map(float, right)) < 0.5
    assert len(planted) == 6 and min(map(float, planted)) >= 95


@needs_real_corpora
def test_wrong_pairs(printed, monkeypatch):
    monkeypatch.setattr(wrong_pairs, "NEWS_LINES", 20)
    assert printed(wrong_pairs, "news", SMALL_MODEL).count("of 2 wrong") == 4
