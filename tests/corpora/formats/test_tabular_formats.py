"""CSV, workbooks and JSON."""

import io
import json
from datetime import datetime

import openpyxl
import pytest

from mtadapt.errors import UserError
from projects import texts

PAIRS = [('Say "no", twice.', "Dites non ; deux fois."), ("NA", "null"), ("007", "1,50")]


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


COMMAS = '"Say ""no"", twice.",Dites non ; deux fois.\nNA,null\n007,"1,50"\n'
SEMICOLONS = '"Say ""no"", twice.";"Dites non ; deux fois."\nNA;null\n007;1,50\n'
RECORDS = [{"en": en, "FR": fr} for en, fr in PAIRS]
SAVED = {
    "bare.csv": COMMAS,
    "header.csv": f"en,fr\n{COMMAS}",
    "semicolons.csv": SEMICOLONS,
    "excel.csv": f"\ufeffMy glossary;\n;\nEN;FR\n{SEMICOLONS};\n\n".replace("\n", "\r\n"),
    "list.json": json.dumps(RECORDS, indent=2),
    "windows.json": "\ufeff" + json.dumps(RECORDS, indent=2).replace("\n", "\r\n"),
    "lines.jsonl": "\n\n".join(map(json.dumps, RECORDS)),
    "nested.jsonl": "".join(json.dumps({"translation": record}) + "\n" for record in RECORDS),
    "bare.xlsx": workbook(Pairs=PAIRS),
    "titled.xlsx": workbook(
        Pairs=[["My glossary"], [], ["FR", "note", "EN"], *([fr, None, en] for en, fr in PAIRS)]
    ),
}


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_the_same_pairs(project, name):
    assert texts(project.read({name: SAVED[name]})) == PAIRS


def test_a_cell_of_several_lines_stays_one_segment(project):
    segments = project.read({"t.csv": 'en,fr\n"One\ntwo",Un deux\nThree,Trois\n'})
    assert [(s.line, *s.texts) for s in segments] == [
        (2, "One two", "Un deux"),
        (4, "Three", "Trois"),
    ]


def test_a_workbooks_numbers_and_dates_become_text(project):
    rows = [["en", "fr"], [12, datetime(2021, 3, 4)], ["alone"]]
    files = {"t.xlsx": workbook(Notes=[["other"]], Pairs=rows)}
    assert texts(project.read(files, sheet="Pairs")) == [("12", "2021-03-04"), ("alone", "")]


def test_rows_are_filtered_as_ufal_needs(project):
    table = 'oui\tyes\tmedical\tA\nnon\tno\tgeneral\tB\ncassé\n"si\t"if\tmedical\tC\n'
    keys = {"columns": {"fr": 1, "en": 2}, "where": {3: "medical"}, "skip_bad_rows": True}
    assert texts(project.read({"t.tsv": table}, **keys)) == [("yes", "oui"), ('"if', '"si')]
    left_out = project.table(project.build("corpora/text/left_out.tsv"))
    assert [(row["reason"], row["line"]) for row in left_out] == [
        ("not_chosen_by_where", "2"),
        ("bad_row", "3"),
    ]


def test_columns_give_documents_and_sections(project):
    table = "pmid,part,English,French\n7,Findings,Good.,Bien.\n8,Oddities,Odd.,Étrange.\n"
    columns = {"en": "english", "fr": "French", "document": "pmid", "section": "part"}
    segments = project.read({"t.csv": table}, columns=columns)
    assert [(s.document, s.section) for s in segments] == [("7", "RES"), ("8", "US")]


def test_a_records_passages_become_sections_and_sentences(project):
    record = {"texts": ["We did. Twice.", "Fine."], "labels": ["METHODS", "RESULTS"], "end": "Yes."}
    passages = [{"text": "texts", "headings": "labels"}, {"text": "end", "heading": "Conclusion"}]
    segments = project.read({"t.json": json.dumps({"71": record})}, langs=["en"], passages=passages)
    assert {segment.document for segment in segments} == {"71"}
    assert [(s.texts[0], s.section) for s in segments if not s.heading] == [
        ("We did.", "MaM"),
        ("Twice.", "MaM"),
        ("Fine.", "RES"),
        ("Yes.", "CON"),
    ]


@pytest.mark.parametrize(
    ("name", "content", "keys", "message"),
    [
        ("t.csv", "a,b;c\nd,e;f\n", {}, r"t\.csv: both ',' and ';'.*`delimiter:`"),
        ("t.csv", "en,fr\na,b\nc, then d,e\n", {}, r"t\.csv, line 3: 3 ','-separated"),
        ("t.csv", 'en,fr\na,b\n"c,d\ne,f\n', {}, r"t\.csv, line 3: not valid CSV"),
        ("t.csv", "en,fr,fr\na,b,c\n", {}, "line 1: two columns are named 'fr'"),
        ("t.csv", "en,frr\na,b\n", {"columns": {"en": "en", "fr": "fr"}}, "did you mean 'frr'"),
        ("t.csv", "en,fr\na,b\n", {"where": {"en": "z"}}, r"no text.*not_chosen_by_where 1"),
        ("t.csv", "a,b\n", {"sheet": "A"}, "`sheet` is for xlsx files, not csv"),
        ("t.csv", "Terms;\nSource;Target\na;b\n", {"header": True}, "line 2: this looks like a h"),
        ("t.csv", "a,b\n", {"columns": {"en": 2, "fr": 3}}, "line 1: there is no column 3"),
        ("t.xlsx", workbook(A=[["a"], ["b"]]), {}, "the 'fr' side has no text at all"),
        ("t.xlsx", "en,fr\n", {}, r"t\.xlsx is no whole xlsx workbook"),
        ("t.xlsx", workbook(A=PAIRS, B=PAIRS), {}, "several sheets: A, B"),
        ("t.json", '[\n{"en": "a", "fr": "b"},\n{"en": "a"}]', {}, r"t\.json, line 3: .* 'fr'"),
        ("t.json", '[\n{"en": "a",, "fr": "b"}]', {}, r"t\.json, line 2: not valid JSON"),
        ("t.json", '[{"en": "a", "fr": "b"}', {}, r"t\.json, line 1: not valid JSON"),
        ("t.jsonl", '{"en": "a", "fr": ["b"]}', {}, "line 1: 'fr' holds several values"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_with_its_line_and_cause(project, name, content, keys, message):
    with pytest.raises(UserError, match=message):
        project.read({name: content}, **keys)


@pytest.mark.parametrize(
    ("top", "keys"),
    [
        ("fr-FR;en-US", {}),
        ("fr_CA;EN", {"header": True}),
        ("Glossary;\nFrench;English", {}),
        ("fr;en", {"columns": {"en": 2, "fr": 1}}),
    ],
)
def test_a_header_of_languages_never_swaps_the_sides_or_becomes_a_pair(project, top, keys):
    assert texts(project.read({"t.csv": f"{top}\ncœur;heart\n"}, **keys)) == [("heart", "cœur")]


def test_a_nul_in_json_is_no_text(project):
    assert texts(project.read({"t.jsonl": json.dumps({"en": "a\0", "fr": "b"})})) == [("a", "b")]


def test_a_row_of_formulas_without_values_is_counted(project):
    project.read({"t.xlsx": workbook(A=[["a", "b"], ["=A1", "=B1"]])})
    (row,) = project.table(project.build("corpora/text/left_out.tsv"))
    assert (row["reason"], row["line"]) == ("formula_without_value", "2")
