"""Files as translators' tools, spreadsheets and subtitle editors save them."""

import io

import docx
import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from mtadapt.errors import UserError
from projects import SHARED_DATA, needs_real_corpora, texts

DOOR, LAMP = ("Shut the door.", "Fermez la porte."), ("Dim the lamp.", "Baissez la lampe.")


def left_out(project):
    return [row["reason"] for row in project.table(project.build("corpora/text/left_out.tsv"))]


def tmx(segment, tool="Any", codes=("en", "fr")):
    sides = "".join(f'<tuv xml:lang="{code}"><seg>{segment}</seg></tuv>' for code in codes)
    return f'<tmx><header creationtool="{tool}"/><body><tu>{sides}</tu></body></tmx>'


def xliff2(*units, original=""):
    data = f'<originalData><data id="d">{original}</data></originalData>'
    body = "".join(f"<unit>{data}{unit}</unit>" for unit in units)
    return f'<xliff version="2.0" srcLang="en" trgLang="fr"><file>{body}</file></xliff>'


def both(text, attributes=""):
    return f"<segment {attributes}><source>{text}</source><target>{text}</target></segment>"


@pytest.mark.parametrize(
    ("segment", "tool", "text"),
    [
        ('Gate<ph>&lt;mq:ch val="&#9;" /&gt;</ph>four', "MemoQ", "Gate four"),
        ('E<ph>&lt;mq:ch val="‑" /&gt;</ph>mail', "MemoQ", "E‑mail"),
        ("Gate<ph>&lt;br12/&gt;</ph>(north)", "Any", "Gate (north)"),
        ("Gate<ph>&lt;br/&gt;</ph>.", "Any", "Gate."),
        ("&lt;g1&gt;Gate&lt;/g1&gt;&lt;br2/&gt;four &lt; 5", "OmegaT", "Gate four < 5"),
        ("Type &lt;g1&gt;", "Any", "Type <g1>"),
        ("Sa<!-- note -->fe", "Any", "Safe"),
    ],
)
def test_a_tmx_code_leaves_what_it_stood_for(project, segment, tool, text):
    assert texts(project.read({"m.tmx": tmx(segment, tool)})) == [(text, text)]


@pytest.mark.parametrize(
    ("segment", "original", "text"),
    [
        ('Tom<ph dataRef="d"/>s', "&amp;rsquo;", "Tom’s"),
        ('R<ph dataRef="d"/>D', "&amp;amp;", "R&D"),
        ('It<ph dataRef="d"/>s', "&amp;amp;#39;", "It's"),
        ('Up<ph dataRef="d"/>down', "&lt;br /&gt;", "Up down"),
        ('Up<ph dataRef="d"/>down', "&lt;img/&gt;", "Updown"),
        ('Up<ph subType="xlf:lb"/><ec/><pc>down</pc>', "", "Up down"),
        ('<mrk mtype="x-sdl-deleted">Up</mrk><mrk mtype="x-sdl-added">Down</mrk>', "", "Down"),
    ],
)
def test_an_xliff_code_leaves_what_it_stood_for(project, segment, original, text):
    assert texts(project.read({"m.mqxliff": xliff2(both(segment), original=original)})) == [
        (text, text)
    ]


def test_xliff_units_that_are_not_translated_or_are_stale_are_counted(project):
    stale = '<segment><source>Six</source><target state="needs-adaptation">Cinq</target></segment>'
    content = xliff2(both("Kept"), both("Copied", 'state="initial"'), stale)
    group = f'<group translate="no"><unit>{both("Code")}</unit>'
    group += f'<unit translate="yes">{both("Also")}</unit></group></file>'
    segments = project.read({"m.xlf": content.replace("</file>", group)})
    assert [segment.texts[0] for segment in segments] == ["Kept", "Also"]
    assert left_out(project) == ["untranslated", "needs_adaptation", "untranslated"]


@pytest.mark.parametrize(
    ("code", "lang"),
    [("cze", "cs"), ("hun-HU", "hu"), ("kor", "ko"), ("zh-Hans-SG", "zho"), ("nb-NO", False)],
)
def test_any_spelling_of_a_language_is_understood(project, code, lang):
    segments = project.read({"m.tmx": tmx("X", codes=("ENG", code))}, langs=["en", lang])
    assert texts(segments) == [("X", "X")]


@pytest.mark.parametrize(
    "header", ["fre\teng", "fra_Latn\ten_GB", "Francés\tInglés", "French (Canada)\tEnglish text"]
)
def test_a_header_may_name_its_languages_in_any_way(project, header):
    assert texts(project.read({"t.tsv": f"{header}\n{DOOR[1]}\t{DOOR[0]}\n"})) == [DOOR]


@pytest.mark.parametrize("header", ["French\tOriginal wording", "deu\tspa", "Zulu\tTarget"])
def test_a_row_that_may_be_a_header_is_refused(project, header):
    with pytest.raises(UserError, match="looks like a header"):
        project.read({"t.tsv": f"{header}\n{DOOR[0]}\t{DOOR[1]}\n"})


def test_a_term_that_starts_with_a_languages_name_is_data(project):
    assert len(project.read({"t.tsv": "French fries\tfrites\n"})) == 1


@pytest.mark.parametrize("rows", [2, 9])
def test_columns_of_language_codes_are_no_header(project, rows):
    with pytest.raises(UserError, match="`columns:`"):
        project.read({"t.csv": "door,porte,en,fr\n" * rows})
    assert (
        len(project.read({"t.csv": "door,porte,en,fr\n" * rows}, columns={"en": 1, "fr": 2}))
        == rows
    )


def test_a_quoted_cell_may_hold_line_breaks_and_tabs(project):
    content = f'a\tb\n"Shut\nthe door."\t"Fermez\tla\nporte."\n{LAMP[0]}\t{LAMP[1]}\n'
    with pytest.raises(UserError, match="line 2: a cell is quoted"):
        project.read({"t.tsv": content}, skip_bad_rows=True)
    segments = project.read({"t.tsv": content}, quoted=True)
    assert [(line.texts, line.line) for line in segments[1:]] == [(DOOR, 2), (LAMP, 5)]
    with pytest.raises(UserError, match="line 1: a quote opens a cell"):
        project.read({"t.tsv": 'a\t"b\nc\td\n'})


def test_error_cells_are_left_out(project):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for row in (DOOR, ("Sum", "#DIV/0!"), ("#REF!", "Somme"), ("#1", "no 1")):
        book.active.append(row)
    book.save(buffer)
    assert texts(project.read({"t.xlsx": buffer.getvalue()})) == [DOOR, ("#1", "no 1")]
    assert left_out(project) == ["error_cell"] * 2


def test_json_lines_may_be_named_json(project):
    content = "".join(f'{{"en": "{en}", "fr": "{fr}"}}\n' for en, fr in (DOOR, LAMP))
    assert texts(project.read({"t.json": content})) == [DOOR, LAMP]


def test_parquet_is_read_as_records(project):
    rows = [{"id": 7, "translation": {"fr": fr, "en": en}} for en, fr in (DOOR, LAMP)]
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), buffer := io.BytesIO())
    columns = {"en": "en", "fr": "fr", "document": "id"}
    segments = project.read({"t.parquet": buffer.getvalue()}, columns=columns)
    assert [(line.texts, line.document) for line in segments] == [(DOOR, "7"), (LAMP, "7")]


PO = r"""msgid ""
msgstr "Language: fr_CA\n"

msgctxt "menu"
msgid "Shut "
"the door.\n"
msgstr "Fermez la porte.\n"

#, fuzzy
msgid "Open it."
msgstr "Fermez-la."

msgid "Later"
msgstr ""

msgid "%d key"
msgid_plural "%d keys"
msgstr[0] "%d clé"
msgstr[1] "%d clés"

#~ msgid "Old"
#~ msgstr "Vieux"
"""


def test_a_po_file_gives_its_finished_messages_in_the_headers_language(project):
    pairs = [DOOR, ("%d key", "%d clé"), ("%d keys", "%d clés")]
    assert texts(project.read({"x.po": PO})) == pairs
    assert left_out(project) == ["fuzzy", "untranslated"]
    assert texts(project.read({"x.po": PO}, langs=["fr", "en"])) == [p[::-1] for p in pairs]
    with pytest.raises(UserError, match="no text in 'de'; its languages are: en, fr"):
        project.read({"x.po": PO}, langs=["en", "de"])


@needs_real_corpora
def test_a_real_catalogue_is_read(project):
    segments = project.read({"psql.po": (SHARED_DATA / "postgresql/po/psql.fr.po").read_bytes()})
    assert len(segments) > 1000 and ("out of memory", "mémoire épuisée") in texts(segments)


@pytest.mark.parametrize(
    "names", [("termEntry", "langSet", "tig"), ("conceptEntry", "langSec", "termSec")]
)
def test_a_term_base_gives_the_term_that_is_to_be_used(project, names):
    entry, section, group = names

    def terms(lang, **statuses):
        groups = (
            f"<{group}><term>{term}</term><termNote>{status}Term-admn-sts</termNote></{group}>"
            for term, status in statuses.items()
        )
        return f'<{section} xml:lang="{lang}">{"".join(groups)}</{section}>'

    whole = terms("en-GB", lorry="admitted", truck="preferred")
    whole += terms("fr", char="deprecated", camion="admitted")
    content = f"<tbx><{entry}>{whole}</{entry}><{entry}>{terms('en', van='')}</{entry}></tbx>"
    assert texts(project.read({"t.tbx": content})) == [("truck", "camion")]
    assert left_out(project) == ["term_in_one_language"]


def subtitles(ending, *cues, start=0):
    mark = "," if ending == "srt" else "."
    blocks = [
        f"{n}\n00:00:{start + 3 * n:02}{mark}000 --> 00:00:{start + 3 * n + 2:02}{mark}000\n{cue}"
        for n, cue in enumerate(cues, 1)
    ]
    opening = [] if ending == "srt" else ["WEBVTT", "NOTE Not spoken"]
    return "\ufeff" + "\n\n".join([*opening, *blocks]).replace("\n", "\r\n")


@pytest.mark.parametrize("ending", ["srt", "vtt"])
def test_cues_are_paired_only_if_they_are_shown_together(project, ending):
    english = subtitles(ending, "<i>Shut</i>\nthe door.", "{\\an8}<v Ann>Dim the lamp.")

    def read(french):
        return project.read({f"s.en.{ending}": english, f"s.fr.{ending}": french})

    french = subtitles(ending, DOOR[1], LAMP[1])
    assert texts(read(french)) == [DOOR, LAMP]
    with pytest.raises(UserError, match="shown at different times"):
        read(subtitles(ending, DOOR[1], LAMP[1], start=3))
    with pytest.raises(UserError, match=r"has 2 cues but .* has 1 cues\. Set `align: true`"):
        read(subtitles(ending, DOOR[1]))
    with pytest.raises(UserError, match=rf"s\.fr\.{ending}"):
        read(french.replace("00:00:08", "soon"))


def test_a_word_document_reads_with_its_changes_accepted_and_its_tables(project):
    document, buffer = docx.Document(), io.BytesIO()
    paragraph = document.add_paragraph("Shut the ")._p
    for change in (
        "<w:del {}><w:r><w:t>gate</w:t></w:r></w:del>",
        "<w:r {}><w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t></w:r>",
        "<w:ins {}><w:r><w:t>do</w:t></w:r></w:ins>",
        '<w:r {}><w:rPr><w:vanish w:val="0"/></w:rPr><w:t>or.</w:t></w:r>',
    ):
        paragraph.append(parse_xml(change.format(nsdecls("w"))))
    document.add_table(1, 1).cell(0, 0).text = f"{LAMP[0]} Then leave."
    document.save(buffer)
    segments = project.read({"w.docx": buffer.getvalue()}, langs=["en"])
    assert texts(segments) == [(DOOR[0],), (LAMP[0],), ("Then leave.",)]


@pytest.mark.parametrize("ending", ["po", "tbx", "srt", "vtt", "docx", "parquet"])
def test_a_file_that_is_not_what_its_name_says_is_named(project, ending):
    with pytest.raises(UserError, match=rf"x\.{ending}"):
        project.read({f"x.{ending}": "Just a line.\nAnd another.\n"}, langs=["en"])


def test_curly_apostrophes_are_joined_again_but_quotes_are_not(project):
    content = "We ’ re at Ann ’ s , the boys ’ den .\tQu ’ il l ’ aime aujourd ’ hui .\n"
    (segment,) = project.read({"t.tsv": content}, tokenised=True)
    assert segment.texts[0].startswith("We’re at Ann’s, the boys") and "’ den" in segment.texts[0]
    assert segment.texts[1] == "Qu’il l’aime aujourd’hui."
