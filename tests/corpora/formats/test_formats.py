import gzip

import pytest

from mtadapt.config.locations import format_of
from mtadapt.config.schema.corpora import CorpusRecipe
from mtadapt.errors import UserError
from projects import texts, zipped

PAIRS = [('The "first" dose.', "La première dose."), ("NA", "10\u00a0000 µg")]
TMX = """<?xml version="1.0" encoding="{}"?><tmx><body>
<tu tuid="a:1"><tuv xml:lang="FR-fr"><seg>La <bpt>&lt;b></bpt>première<ept>&lt;/b></ept>
  dose.</seg></tuv><tuv xml:lang="en-US"><seg>The <hi>"first"</hi> dose.</seg></tuv></tu>
<tu tuid="b:1"><tuv xml:lang="en"><seg>NA</seg></tuv>
<tuv xml:lang="fr"><seg>10\u00a0000 µg</seg></tuv></tu></body></tmx>"""


SAVED_AS = {
    "clean": ("", str.encode),
    "byte-order mark": ("", lambda text: text.encode("utf-8-sig")),
    "CRLF": ("", lambda text: text.replace("\n", "\r\n").encode()),
    "no final newline": ("", lambda text: text.rstrip("\n").encode()),
    "trailing spaces": ("", lambda text: text.replace("\n", " \n").encode()),
    "gzip": (".gz", lambda text: gzip.compress(text.encode())),
    "zip": (".zip", lambda text: zipped({"inner": text})),
}


@pytest.mark.parametrize("way", SAVED_AS)
@pytest.mark.parametrize("file_format", ["plain", "tsv"])
def test_files_as_people_save_them(project, way, file_format):
    suffix, save = SAVED_AS[way]
    files = {"a b.tsv": "".join(f"{en}\t{fr}\n" for en, fr in PAIRS)}
    if file_format == "plain":
        files = {
            f"a b.{x}": "".join(f"{p[i]}\n" for p in PAIRS) for i, x in enumerate(["en", "fr"])
        }
    assert texts(project.read({name + suffix: save(text) for name, text in files.items()})) == PAIRS


@pytest.mark.parametrize("encoding", ["UTF-8", "UTF-16"])
def test_tmx_with_regional_codes_and_markup(project, encoding):
    segments = project.read({"m.tmx": TMX.format(encoding).encode(encoding)}, id_pattern="^[^:]+")
    assert texts(segments) == PAIRS
    assert [segment.document for segment in segments] == ["a", "b"]


def test_a_header_of_language_codes_picks_the_columns(project):
    assert texts(project.read({"t.tsv": "A title\nid\tFR\tEN\n\n7\toui\tyes\n"})) == [
        ("yes", "oui")
    ]


@pytest.mark.parametrize(("quoted", "text"), [(True, 'a "b" c'), (False, '"a ""b"" c"')])
def test_a_spreadsheets_quotes_are_undone_on_request(project, quoted, text):
    assert texts(project.read({"t.tsv": '"a ""b"" c"\tx\n'}, quoted=quoted)) == [(text, "x")]


def test_only_lf_ends_a_line(project):
    files = {"t.en": "a\u2028b\x85c\rd\te\n\nz\n", "t.fr": "un\n\nzed\n\n\n"}
    assert texts(project.read(files)) == [("a b c d e", "un"), ("", ""), ("z", "zed")]


def test_the_encoding_key(project):
    files = {"t.en": b"summer\n", "t.fr": "été\n".encode("cp1252")}
    assert texts(project.read(files, encoding="cp1252")) == [("summer", "été")]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"t.en": "a\nb\nc\n", "t.fr": "a\nb\n"}, r"t\.en has 3 lines but t\.fr has 2 lines"),
        ({"t.en": "a\nb\n", "t.fr": b"a\n\xe9t\xe9\n"}, r"t\.fr, line 2: .*`encoding:`"),
        ({"t.en": "a\n".encode("utf-16"), "t.fr": "a\n"}, r"t\.en, line 1: .*`encoding:`"),
        ({"t.en": "", "t.fr": ""}, r"t\.en holds no text"),
        ({"t.tsv": "a\tb\nc;d\n"}, r"t\.tsv, line 2: 1 tab-separated"),
        ({"t.tsv": "a\tb\nc\td\te\n"}, r"t\.tsv, line 2: 3 tab-separated"),
        ({"t.tsv": "1\ta\tb\n"}, r"t\.tsv, line 1: 3 tab-separated.*`columns:`"),
        ({"t.tsv": "My title\t\na\tb\n"}, r"t\.tsv, line 1: .* a title"),
        ({"t.tsv": 'a\tb\n"say ""no"""\tc\n'}, r"t\.tsv, line 2: .*`quoted: true`"),
        ({"t.en": "a\rb\r", "t.fr": "a\rb\r"}, r"t\.en ends its lines with CR alone"),
        ({"t.tsv.gz": gzip.compress(b"a\tb\n" * 99)[:-9]}, r"t\.tsv\.gz cannot be read"),
        ({"t.tmx": "<tmx>\n<tu></tmx>"}, r"t\.tmx, line 2: not well-formed"),
        ({"t.tmx": TMX.format("UTF-8").replace("fr", "de").replace("FR", "DE")}, "no text in 'fr'"),
        ({"t.xls": "x"}, "no format that can be read"),
    ],
)
def test_bad_files_are_named_and_leave_nothing(project, files, message):
    with pytest.raises(UserError, match=message):
        project.read(files)
    left = {path.name for path in (project / "results").glob("store/import/*/*")}
    assert left <= {"spec.json", ".lock"}


BLOCKS_EN = (
    "Title\nA study.\n\nMETHODS:\nWe did it.\n\nIt went on.\n\nOncology\nMore.\n\n\nNo heading.\n"
)
BLOCKS_FR = (
    "Title\nUne étude.\n\nMethodes\nFait.\n\nLa suite.\n\nOncologie\nPlus.\n\n\nSans titre.\n"
)


def test_blocks_give_sections_and_documents(project):
    segments = project.read({"b.en": BLOCKS_EN, "b.fr": BLOCKS_FR}, format="blocks")
    assert [s.section for s in segments] == ["H1", "H1", "MaM", "MaM", "MaM", "ABS", "ABS", "ABS"]
    assert [s.line for s in segments if s.heading] == [1, 4, 9]
    assert [s.document for s in segments] == ["#1"] * 7 + ["#2"]
    report = project.table(project.build("corpora/text/headings.tsv"))
    assert [r["heading"] for r in report if r["section"] == "unknown"] == ["Oncology", "Oncologie"]


def test_a_config_can_map_a_heading(project):
    project.configure(headings={"ONCOLOGIE.": "RES"})
    segments = project.read({"b.en": BLOCKS_EN, "b.fr": BLOCKS_FR}, format="blocks")
    assert segments[6].section == "RES"


def test_a_heading_on_one_side_is_put_back_on_the_other(project):
    files = {"b.en": "Findings\nGood.\n\nThe end.\n", "b.fr": "Bien.\n\nDiscussion\nLa fin.\n"}
    assert texts(project.read(files, format="blocks")) == [
        ("Findings", "Résultats"),
        ("Good.", "Bien."),
        ("Conclusion", "Discussion"),
        ("The end.", "La fin."),
    ]


def test_running_text_is_split_at_sentences_and_headings(project):
    table = "id\tabstract\nd1\tUn début. Le voici : court. RÉSULTATS : Tout va bien. Merci.\n"
    keys = {"langs": ["fr"], "columns": {"fr": "abstract", "document": "id"}, "split": True}
    segments = project.read({"m.tsv": table}, section="ABS", **keys)
    assert [(s.texts[0], s.section, s.document) for s in segments] == [
        ("Un début.", "ABS", "d1"),
        ("Le voici : court.", "ABS", "d1"),
        ("RÉSULTATS", "RES", "d1"),
        ("Tout va bien.", "RES", "d1"),
        ("Merci.", "RES", "d1"),
    ]


@pytest.mark.parametrize("header", ["English\tGerman", "Source text\tTarget text", "en-US\tde-DE"])
def test_a_header_of_names_never_becomes_a_sentence(project, header):
    project.write("text.tsv", f"{header}\nYes.\tOui.\n")
    project.configure(data="none", corpora={"text": {"path": "text.tsv", "langs": ["en", "fr"]}})
    with pytest.raises(UserError, match=r"text\.tsv, line 1: this looks like a header"):
        project.segments("text")
    project.configure(corpora={"text": {"header": True}})
    assert [segment.texts for segment in project.segments("text")] == [("Yes.", "Oui.")]


@pytest.mark.parametrize(("name", "expected"), [("a.tsv", "tsv"), ("a.zip", "moses")])
def test_an_addresss_query_is_no_part_of_its_files_name(name, expected):
    corpus = CorpusRecipe(url=f"https://example.org/{name}?key=T", langs=["en", "fr"])
    assert format_of(corpus, "corpora.text") == expected
