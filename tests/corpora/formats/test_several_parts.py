"""A catalogue for each language, a workbook of several sheets, and an XLIFF's files."""

import io
import zipfile

import openpyxl
import pytest

from mtadapt.errors import UserError
from projects import OFFLINE, texts


def catalogue(lang, *entries):
    return "\n\n".join([f'msgid ""\nmsgstr "Language: {lang}\\n"', *entries]) + "\n"


def entry(message, translation, above=""):
    return f'{above}\nmsgid "{message}"\nmsgstr "{translation}"'


def plural(*forms):
    stated = (f'msgstr[{number}] "{form}"' for number, form in enumerate(forms))
    return "\n".join(['msgid "%d key"\nmsgid_plural "%d keys"', *stated])


GERMAN = catalogue(
    "de",
    entry("Open", "Öffnen", 'msgctxt "verb"'),
    entry("Open", "Offen", 'msgctxt "state"'),
    entry("Later", ""),
    entry("Close", "Schließen"),
    entry("Help", "Hilfe"),
    plural("%d Taste", "%d Tasten"),
)
FRENCH = catalogue(
    "fr",
    plural("%d touche", "%d touches"),
    entry("Open", "Ouvert", 'msgctxt "state"'),
    entry("Open", "Ouvrir", 'msgctxt "verb"'),
    entry("Later", "Plus tard"),
    entry("Close", "Proche", "#, fuzzy"),
)
PAIRS = [
    ("Öffnen", "Ouvrir"),
    ("Offen", "Ouvert"),
    ("%d Taste", "%d touche"),
    ("%d Tasten", "%d touches"),
]


def test_two_catalogues_are_paired_by_context_and_message(read):
    left_out = {"untranslated": 1, "fuzzy": 1, "message_in_one_language": 1}
    assert read({"de.po": GERMAN, "fr.po": FRENCH}, ["de", "fr"]) == (PAIRS, left_out)


@pytest.mark.parametrize("place", [{"path": "{lang}.po"}, {"path": "a.zip", "member": "{lang}.po"}])
def test_a_config_names_a_catalogue_for_each_language(project, place):
    with zipfile.ZipFile(project / "a.zip", "w") as archive:
        for name, content in {"de.po": GERMAN, "fr.po": FRENCH}.items():
            project.write(name, content)
            archive.writestr(name, content)
    project.configure(OFFLINE, corpora={"text": {**place, "langs": ["de", "fr"]}})
    assert texts(project.segments("text")) == PAIRS


def test_an_empty_english_catalogue_gives_its_messages_unless_they_are_keys(read):
    english = catalogue("en", entry("Later", ""))
    assert read({"en.po": english, "fr.po": FRENCH})[0] == [("Later", "Plus tard")]
    english = catalogue("en", entry("menu.open", "Open"), entry("menu.help", ""))
    french = catalogue("fr", entry("menu.open", "Ouvrir"), entry("menu.help", "Aide"))
    assert read({"en.po": english, "fr.po": french}) == ([("Open", "Ouvrir")], {"untranslated": 1})


def test_a_catalogue_of_another_language_is_refused(read):
    with pytest.raises(UserError, match=r"en\.po has no text in 'en'; its languages are: de"):
        read({"en.po": GERMAN, "fr.po": FRENCH})


@pytest.mark.parametrize(
    ("title", "rows", "header"),
    [
        ("Read me", [["Version", "3"], ["Owner", "Ana"]], []),
        ("Hinweise", [["Terms for the manual."], ["Ask Ana."]], []),
        ("Status", [["Version", "3"]], [["English", "French"]]),
    ],
)
def test_a_workbook_gives_the_sheet_with_the_text(read, title, rows, header):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for name, content in {title: rows, "Terms": [*header, ["door", "porte"]]}.items():
        sheet = book.create_sheet(name)
        for row in content:
            sheet.append(row)
    book.save(buffer)
    assert read({"t.xlsx": buffer.getvalue()}) == ([("door", "porte")], {"other_sheet": 1})


def xliff(*names):
    unit = "<trans-unit><source>door</source><target>porte</target></trans-unit>"
    files = (f'<file original="{name}" source-language="en">{unit}</file>' for name in names)
    return f"<xliff>{''.join(files)}</xliff>"


@pytest.mark.parametrize(
    ("files", "documents"),
    [
        ([["clinic.docx"]], [""]),
        ([["clinic.docx", "clinic.docx"]], ["", ""]),
        ([["clinic.docx", "App/en.lproj/Localizable.strings"]], ["clinic.docx", ""]),
        ([["clinic.docx"], ["ng2.template"], ["messages"]], ["clinic.docx", "", ""]),
    ],
)
def test_a_lone_or_generic_file_name_is_no_document_id(project, files, documents):
    contents = {f"{number}.xlf": xliff(*names) for number, names in enumerate(files)}
    segments = project.read(contents, path="*.xlf")
    assert [segment.named_document for segment in segments] == documents
