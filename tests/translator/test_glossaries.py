"""Glossaries, memories, and what is flagged for a reviewer."""

import re

import openpyxl
import pytest

import mtadapt
from mtadapt.errors import UserError
from mtadapt.translator.bilingual_files import Entry
from mtadapt.translator.flags import faults_of
from mtadapt.translator.terms.glossary import Glossary
from projects import SHARED_DATA, needs_real_corpora

LANGS = ("en", "fr")
TBX = """<martif><text><body><termEntry>
<langSet xml:lang="en"><tig><term>car</term></tig></langSet>
<langSet xml:lang="{}"><tig><term>bagnole</term></tig></langSet>
</termEntry></body></text></martif>"""
SAVED = {
    "a.tsv": "car\tbagnole\n",
    "a.csv": "\ufeffFrench;note;English\r\nbagnole;slang;car\r\n",
    "b.csv": "Source,Target\ncar,bagnole\nCar,Bagnole\nbus,\n",
    "a.tbx": TBX.format("fr-FR"),
}
REFUSED = {
    "lines 1 and 2: 'Car' is both 'bagnole' and 'auto'": ("a.tsv", "car\tbagnole\nCar\tauto\n"),
    "must hold en-fr text": ("a.csv", "en,de\ncar,Auto\n"),
    "has no text in 'fr'": ("a.tbx", TBX.format("de")),
    "line 2: this row is en-de": (
        "a.csv",
        "sourceLang,targetLang,sourceString,targetString\nen,de,a,b\n",
    ),
    "a glossary is a .csv": ("a.docx", ""),
}


def sources(glossary, text):
    return [found.term.source for found in glossary.find(text)]


@pytest.mark.parametrize("name", SAVED)
def test_a_glossary_is_read_as_people_save_it(tmp_path, name):
    (tmp_path / name).write_bytes(SAVED[name].encode())
    assert [found.term.forms for found in Glossary.read(tmp_path / name, LANGS).find("a car")] == [
        ("bagnole",)
    ]


def test_a_workbook_is_a_glossary(tmp_path):
    book = openpyxl.Workbook()
    for row in (LANGS, ("car", "bagnole")):
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert sources(Glossary.read(tmp_path / "a.xlsx", LANGS), "A CAR") == ["car"]


@needs_real_corpora
def test_a_published_list_is_read_as_it_is():
    path = SHARED_DATA / "tico19/data/terminologies/f_en-fr_XX.csv"
    assert sources(Glossary.read(path, LANGS), "Acute bronchitis") == ["acute bronchitis"]


@pytest.mark.parametrize("message", REFUSED)
def test_a_bad_glossary_is_refused(tmp_path, message):
    name, content = REFUSED[message]
    (tmp_path / name).write_text(content)
    with pytest.raises(UserError, match=re.escape(message)) as refusal:
        Glossary.read(tmp_path / name, LANGS)
    assert name in str(refusal.value) and "`" not in str(refusal.value)


def test_terms_match_whole_words_in_any_case_with_the_longest_first():
    terms = ("blood", "high blood", "blood pressure cuff", "C++", "血压")
    glossary = Glossary(Entry(term, "x", 1) for term in terms)
    assert sources(glossary, "High BLOOD  pressure cuff, bloody c++ blood 高血压") == [
        *("blood pressure cuff", "C++", "blood", "血压")
    ]


def test_a_translation_takes_the_terms_and_keeps_its_tags(t5_export, tmp_path):
    path = tmp_path / "a.tsv"
    path.write_text("car\tbagnole|bagnoles\ndoctor\ttoubib\n")
    result = mtadapt.load(t5_export, glossary=path).translate_document(
        b"The <b>doctor</b> bought a new car in {city}.", "a.html"
    )
    text = result.content.decode()
    assert "<b>toubib</b>" in text and "nouvelle bagnole " in text and "{city}" in text
    assert not re.search("médecin|voiture", text) and not result.flags


def test_a_system_has_its_glossary_in_tables_and_exports(project):
    project.tiny(
        training={"max_updates": 60, "validate_every": 60},
        systems={"termed": {"like": "mine", "decode": {"glossary": "terms.tsv"}}},
        tables={"mine": {"systems": ["mine", "termed"]}},
    )
    project.write("exam.en", "A dog ran.\n" * 20)
    project.write("exam.fr", "Un chien court.\n" * 20)
    project.write("terms.tsv", "dog\tzut\n")
    plain, termed = project.table(project.build("tables/mine.tsv"))
    assert float(plain["exam_terms"]) == 0 and float(termed["exam_terms"]) == 100
    assert float(termed["exam_terms_p"]) < 0.05
    project.export("termed", project / "export")
    (project / "terms.tsv").unlink()
    assert "zut" in mtadapt.load(project / "export").translate("We saw the dog.").lower()


def test_an_exact_match_is_returned_as_it_stands(babbler_export, project):
    project.write("m.en", "Stop. Now.\nTake %s of %d\nThe  dog sleeps.\nThe dog sleeps.\n")
    project.write("m.fr", "Halte là !\n%2$d donne %1$s\nAncien.\nLe ‹chien›  dort.\n")
    translator = mtadapt.load(babbler_export, memory=project / "m.{lang}")
    assert (
        translator.translate("- Stop. Now.\nThe dog sleeps.") == "- Halte là !\nLe ‹chien›  dort."
    )
    assert "chien" not in translator.translate("The dog sleeps!")
    result = translator.translate_document(
        b"<p>Take %s of %d<p>Well. The <b>dog</b> sleeps.", "a.html"
    )
    assert re.sub("</?b>", "", result.content.decode()).endswith(" Le ‹chien›  dort.")
    assert result.content.startswith(b"<p>%2$d donne %1$s<p>") and result.from_memory == 2


def test_a_primed_system_recalls_its_datastore_but_not_in_a_table(project):
    project.tiny(
        corpora={"exam": {"protect": False}},
        systems={"mine": {"priming": {"retriever": "fuzzy"}, "decode": {"min_sim": 0.5}}},
    )
    source, target = (project.lines(f"notes.{lang}")[0] for lang in LANGS)
    project.write("exam.en", f"{source}\n")
    project.write("exam.fr", f"{target}\n")
    assert project.lines(project.build("translations/mine/exam.txt")) != [target]
    project.export("mine", project / "export")
    assert mtadapt.load(project / "export").translate(source) == target


def test_a_near_match_of_a_memory_primes_a_primed_system(project, monkeypatch):
    project.tiny(systems={"mine": {"priming": {"retriever": "fuzzy"}}}).build(
        "translations/mine/exam.txt"
    )
    project.export("mine", project / "export")
    project.write("m.tsv", "one two three four five\tle la les\n")
    translator, forced = mtadapt.load(project / "export", memory=project / "m.tsv"), []
    inner = translator.model._translator
    search = inner.engine.search

    def noting_prefixes(requests, decoding):
        forced.extend(request.prefix for request in requests if request.prefix)
        return search(requests, decoding)

    monkeypatch.setattr(inner.engine, "search", noting_prefixes)
    translator.translate("one two three four six")
    assert list(map(inner.framing.decode, forced)) == ["le la les"]


@pytest.mark.parametrize(
    ("source", "translation", "faults"),
    [
        ("Take 2.5 mg, 1,000 times.", "Prenez 2,5 mg, 1 000 fois.", []),
        ("Take 2.5 mg.", "Prenez 25 mg.", [("number", "2.5 became 25")]),
        ("Take 5 µg.", "Prenez 5 mg.", [("number", "5 μg became 5 mg")]),
        ("Take 5 or 6.", "Prenez 5.", [("number", "6 was dropped")]),
        ("Take it.", "Prenez 500 mg.", [("number", "500 was invented")]),
        ("Take it.", " ", [("empty", "")]),
        ("Take it.", "Prenez de la de la de la de la", [("loop", "de la")]),
        ("No, no, no, no, no.", "Non, non, non, non, non.", []),
    ],
)
def test_what_is_flagged(source, translation, faults):
    assert list(faults_of(source, translation, ["en", "fr"])) == faults


def test_flags_are_summed_up_and_listed(babbler_export, project):
    project.write("m.tsv", "=Take 5 cars.\t=Prenez 6 autos.\n")
    project.write("g.tsv", "cars\tbagnoles\n")
    options = ("--memory", "m.tsv", "--glossary", "g.tsv", "--flags", "f.tsv")
    printed = project.mtadapt("translate", babbler_export, *options, input="\n=Take 5 cars.\n")
    assert "1 segment(s) to check" in printed and "glossary is missing (line 2)" in printed
    assert [list(row.values()) for row in project.table("f.tsv")] == [
        ["line 2", kind, detail, "'=Take 5 cars.", "'=Prenez 6 autos."]
        for kind, detail in (("number", "5 became 6"), ("term", "cars should be bagnoles"))
    ]
