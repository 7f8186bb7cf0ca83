"""Glossaries, memories, and what is flagged for a reviewer."""

import re

import openpyxl
import pytest

import mtadapt
from mtadapt.errors import UserError
from mtadapt.translator.bilingual_files import expanded, read_entries
from mtadapt.translator.flags import faults_of
from mtadapt.translator.terms.glossary import Glossary, Term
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
    "titled.csv": "SourceTerm,TargetTerm\ncar,bagnole\n",
    "turned.csv": "Term (FR),Term (EN)\nbagnole,car\n",
    "worded.csv": "Our terms\nid,French term,English term\n1,bagnole,car\n",
    "mixed.tsv": "#\tterm_fr\tSource (en-GB)\n1\tbagnole\tcar\n",
    "deepl.csv": '"car","Karre","EN","DE"\n"car","bagnole","EN","FR"\n"car","for","FR","EN"\n',
    "deepl_slip.csv": "car,bagnole,EN,FR\nbus,bus,EN.,FR\nvan,van,EN,FR\n",
    "deepl_one.csv": "car,bagnole,en,fr\n",
    "deepl_titled.csv": "Source,Target,Source language,Target language\ncar,bagnole,EN,FR\n",
    "deepl_rated.csv": "car,bagnole,en,fr,0.9\nbus,bus,en,fr,0.4\n",
    "omegat.txt": "# Glossary in tab-separated format\nbus\t\ncar\tbagnole\tslang, dated\n",
    "omegat.utf8": "#car\tvoiture\ncar\tbagnole\n",
    "omegat.csv": "# Ours\nbus,bus\ncar,bagnole,slang\n",
    "of_words.csv": "source,source\nFrench,français\ncar,bagnole\n",
}
REFUSED = {
    "lines 1 and 2: 'Car' is both 'bagnole' and 'auto'": ("a.tsv", "car\tbagnole\nCar\tauto\n"),
    "must hold en-fr text": ("a.csv", "en,de\ncar,Auto\n"),
    "has no text in 'fr'": ("a.tbx", TBX.format("de")),
    "line 2: this row is en-de": (
        "a.csv",
        "sourceLang,targetLang,sourceString,targetString\nen,de,a,b\n",
    ),
    "line 1: this row is EN-DE": ("a.csv", "car,Karre,EN,DE\n"),
    "line 1: this looks like a header": ("a.csv", "Term (DE),Term (ES)\nAuto,coche\n"),
    "line 2: this looks like a header": ("a.tsv", "# Ours\nSource (EN)\tTarget (DE)\na\tb\n"),
    "line 2: 3 ','-separated": ("a.csv", "en,fr\nwell, then,alors\n"),
    "holds no text": ("a.csv", "en,fr\n"),
    "holds only numbers": ("a.csv", "1,car,bagnole\n2,bus,bus\n"),
    "are for one language": ("a.csv", "en,fr,French\ncar,auto,bagnole\n"),
    "is a Wordfast memory": ("a.txt", "%20240101~120000\t%User ID\t%Wordfast TM v.5\n"),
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


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("header", ["", "Source\tTarget\tComment\tF1", "%Wordfast\t%EN\t%FR"])
def test_wordfasts_unicode_is_read(tmp_path, encoding, header):
    (tmp_path / "a.txt").write_bytes(f"\ufeff{header}\r\nheart\tcœur\t\tx\r\n".encode(encoding))
    assert Glossary.read(tmp_path / "a.txt", LANGS).pairs() == [("heart", "cœur")]


def test_a_translators_list_gives_each_alternative_a_row(tmp_path):
    (tmp_path / "a.txt").write_text("car\tauto\nCar\tbagnole\n")
    assert Glossary.read(tmp_path / "a.txt", LANGS).pairs() == [("car", "auto|bagnole")]


def test_a_workbooks_sheet_is_found_or_named(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(("Owner", "Claire"))
    for row in (("Term (EN)", "Term (FR)"), ("car", "auto"), ("bus", "#N/A")):
        (book["Road"] if "Road" in book else book.create_sheet("Road")).append(row)
    book.save(tmp_path / "a.xlsx")
    assert Glossary.read(tmp_path / "a.xlsx", LANGS).pairs() == [("car", "auto")]
    book.copy_worksheet(book["Road"]).title = "Slang"
    book["Slang"]["B2"] = "bagnole"
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(UserError, match=r"several sheets.*a\.xlsx#SHEET"):
        Glossary.read(tmp_path / "a.xlsx", LANGS)
    assert Glossary.read(tmp_path / "a.xlsx#Slang", LANGS).pairs() == [("car", "bagnole")]


def test_every_usable_source_term_of_a_concept_leads_to_its_target(tmp_path):
    (tmp_path / "a.tbx").write_text("""<martif><termEntry>
        <langSet xml:lang="en-US"><tig><term>truck</term></tig><tig><term>rig</term></tig>
          <tig><term>wagon</term><termNote>deprecatedTerm-admn-sts</termNote></tig></langSet>
        <langSet xml:lang="en-GB"><tig><term>lorry</term></tig></langSet>
        <langSet xml:lang="fr"><tig><term>bahut</term></tig>
          <tig><term>camion</term><termNote>preferredTerm-admn-sts</termNote></tig></langSet>
        </termEntry></martif>""")
    terms = Glossary.read(tmp_path / "a.tbx", LANGS).pairs()
    assert dict(terms) == dict.fromkeys(("truck", "rig", "lorry"), "camion")
    as_a_corpus = read_entries(tmp_path / "a.tbx", LANGS, "memory")
    assert [entry[:2] for entry in as_a_corpus] == [("truck", "camion")]


def test_patterns_go_by_name_and_the_later_file_wins(project):
    for name, target in (("b", "bagnole"), ("a", "auto"), ("first", "voiture")):
        project.write(f"{name}.tsv", f"car\t{target}\n{name}\t{name}\n")
        project.write(f"texts/{name}.fr", "")
    paths = expanded([project / "first.tsv", project / "?.tsv"], LANGS, "glossary")
    assert dict(Glossary.read_all(paths, LANGS).pairs()) == {
        "car": "bagnole",
        "first": "first",
        "a": "a",
        "b": "b",
    }
    pairs = expanded(project / "**/?.{lang}", LANGS, "memory")
    assert pairs == [project / "texts/a.{lang}", project / "texts/b.{lang}"]
    with pytest.raises(UserError, match="no memory that fits"):
        expanded(project / "*.tmx", LANGS, "memory")


def test_a_glossary_that_matches_nothing_or_is_turned_round_is_named(project):
    files = {"right": "wheel\troue", "idle": "bus\tbus", "turned": "frein\tbrake"}
    paths = [project / f"{name}.tsv" for name in files]
    for path, row in zip(paths, files.values(), strict=True):
        path.write_text(row)
    idle, turned = Glossary.read_all(paths, LANGS).warnings(["Wheels have a brake."], paths)
    assert "idle.tsv matched nothing" in idle and "turned.tsv seems to be the wrong way" in turned


def test_a_term_in_capitals_matches_by_case():
    terms = {"WHO": "OMS", "IT": "TI", "it": "il", "US law": "droit des USA", "EU": "UE"}
    glossary = Glossary((Term(source, (form,)) for source, form in terms.items()), LANGS)
    assert sources(glossary, "Who told the WHO? It is IT, under US Law. Give us law.") == [
        *("WHO", "it", "IT", "US law")
    ]
    assert glossary.unused("EU", "ue") and not glossary.unused("EU", "l’UE")


@pytest.mark.parametrize(
    ("source", "translation", "details"),
    [
        ("Open the boxes.", "Ouvrez les boîtes.", ["boxes should be a form of caisse"]),
        ("Open the boxes.", "Ouvrez les caisses.", []),
        ("Two log entries", "Deux lignes de journaux", []),
        ("Two log entries", "Deux notes", ["log entries should be a form of ligne de journal"]),
        ("The URLs", "Les adresses", ["URLs should be a form of lien"]),
        ("A boxer, urls", "Un boxeur", []),
        ("The keys", "Les clés", ["keys should be touches"]),
    ],
)
def test_a_plural_is_flagged_and_never_given_the_singular(source, translation, details):
    terms = {
        "box": "caisse",
        "log entry": "ligne de journal",
        "URL": "lien",
        "key": "touche|touches",
    }
    glossary = Glossary((Term(s, tuple(forms.split("|"))) for s, forms in terms.items()), LANGS)
    assert [fault.detail for fault in glossary.faults(source, translation)] == details
    assert [found.term.forms for found in glossary.find(source)] in ([], [("touches",)])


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
    glossary = Glossary((Term(term, ("x",)) for term in terms), LANGS)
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


def test_a_term_that_ousts_other_words_is_flagged(t5_export, tmp_path):
    """The model drops the first word, so that the term has no words of its own to replace."""
    (tmp_path / "a.tsv").write_text("commit\tcommit\n")
    translator = mtadapt.load(t5_export, glossary=tmp_path / "a.tsv")
    flags = translator.translate_document(b"commit %s has no parent\nno such commit").flags
    assert [flag.place for flag in flags if "by guess" in flag.detail] == ["line 1"]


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
