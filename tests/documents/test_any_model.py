"""For each format, on seeded documents: a model that copies changes nothing but the marks, and a
hostile one yields no invalid file, and no loss without a flag."""

import io
import random
import re
import subprocess
import zipfile
from collections import Counter

import docx
import polib
import pytest
import srt
from lxml import etree, html
from markdown_it import MarkdownIt

from prerequisites import needs_gettext
from stand_in_models import copying, hostile, stand_in

SEEDS = range(2)
WORDS = [
    "the",
    "dog",
    "opens",
    "a",
    "small",
    "door",
    "while",
    "your",
    "folder",
    "was",
    "not",
    "saved",
    "today",
]
DIRECTIVES = {
    "c-format": ["%s", "%d", "%5.2f", "%<PRIu64>", "%.*s", "%%"],
    "python-format": ["%(name)s", "%(total)d", "%%"],
    "python-brace-format": ["{name}", "{0}", "{total:>4}"],
    "sh-format": ["$file", "${dir}"],
    "qt-format": ["%1", "%2"],
    "java-format": ["{0}", "{1,number}"],
    "csharp-format": ["{0}", "{1:N}"],
    "perl-brace-format": ["{name}"],
    "php-format": ["%s", "%d"],
    "javascript-format": ["%s", "%d"],
    "ruby-format": ["%{name}", "%<total>d"],
    "lisp-format": ["~A", "~D"],
    "no-c-format": ["50%"],
}
HEADER = (
    "# A catalogue\n"
    'msgid ""\nmsgstr ""\n"Project-Id-Version: a 1\\n"\n'
    '"PO-Revision-Date: 2020-01-01 00:00+0000\\n"\n'
    '"Last-Translator: A <a@example.org>\\n"\n"Language-Team: B\\n"\n"Language: fr\\n"\n'
    '"MIME-Version: 1.0\\n"\n"Content-Type: text/plain; charset=UTF-8\\n"\n'
    '"Content-Transfer-Encoding: 8bit\\n"\n"Plural-Forms: nplurals=2; plural=(n > 1);\\n"\n\n'
)
KEPT = '# Checked\n#: a.c:1\nmsgid "Quit"\nmsgstr "Quitter\\033[0m"\n\n'


def sentence(chance, extras=(), spans=()):
    """Words, with a number, some of `extras`, and a part within one of `spans`."""
    words = chance.choices(WORDS, k=chance.randint(2, 7))
    for extra in [str(chance.randint(100, 999)), *extras]:
        if chance.random() < 0.4:
            words.insert(chance.randint(1, len(words)), extra)
    if spans and chance.random() < 0.7:
        place = chance.randrange(len(words))
        words[place] = chance.choice(spans).format(words[place])
    return f"Now {' '.join(words)}."


def paragraph(chance, extras=(), spans=()):
    return " ".join(sentence(chance, extras, spans) for _ in range(chance.randint(1, 2)))


def translated(model, content, name):
    data = content if isinstance(content, bytes) else content.encode()
    return stand_in(model).translate_document(data, name)


def numbers(text):
    return Counter(re.findall(r"(?<!\d)\d{3}(?!\d)", text))


def assert_losses_are_flagged(result, sources, outputs):
    """`sources` and `outputs` are the segments' texts, as another program reads them."""
    flagged = [" ".join(row.source.split()) for row in result.rows if row.outcome.flags]
    assert 0 < len(flagged) < len(result.rows)
    for source, output in zip(sources, outputs, strict=True):
        if numbers(source) - numbers(output) or not output.strip():
            assert " ".join(source.split()) in flagged, output


def catalogue(chance):
    entries = []
    for number in range(150):
        flag = chance.choice(list(DIRECTIVES))
        entry = polib.POEntry(msgctxt=str(number), flags=[flag])
        entry.msgid = paragraph(chance, DIRECTIVES[flag]) + chance.choice(("", "", "\n", " "))
        kind = chance.choice(("plain", "plain", "plural", "label", "tags", "icu", "lines"))
        if kind == "plural":
            entry.msgid_plural, entry.msgstr_plural = f"All. {entry.msgid}", {0: "", 1: ""}
        elif kind == "lines":
            entry.msgid = f"\n  -a, --all   {entry.msgid}\n  -b          {sentence(chance)}\n"
        elif kind != "plain":
            entry.flags, entry.msgid = (
                [],
                {
                    "label": chance.choice(("_Open the door", "Save &as", "Pre_ferences")),
                    "tags": sentence(chance, ["%s"], ["<b>{}</b>", '<span size="big">{}</span>']),
                    "icu": "{n, plural, one {# small dog} other {# dogs of {owner}}} today",
                }[kind],
            )
        entries.append(f"{entry}\n")
    return HEADER + KEPT + "".join(entries)


def messages(content):
    return [entry for entry in polib.pofile(content.decode()) if entry.msgctxt]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_copied_catalogue_has_its_sources(seed):
    result = translated(copying, catalogue(random.Random(seed)), "a.po")
    assert result.content.decode().startswith(HEADER + KEPT)
    for entry in messages(result.content):
        forms = list(entry.msgstr_plural.values()) or [entry.msgstr]
        assert forms == [entry.msgid, entry.msgid_plural][: len(forms)] and entry.fuzzy
    assert {flag.kind for flag in result.flags} <= {"untranslated"}


@needs_gettext
@pytest.mark.parametrize("seed", SEEDS)
def test_a_hostile_catalogue_passes_msgfmt(seed):
    result = translated(hostile(seed), catalogue(random.Random(seed)), "a.po")
    command = ["msgfmt", "-c", "--use-fuzzy", "-o", "/dev/null", "-"]
    checked = subprocess.run(command, input=result.content, capture_output=True, check=False)
    assert not checked.returncode, checked.stderr.decode()
    assert result.content.decode().startswith(HEADER + KEPT)
    singular = [entry for entry in messages(result.content) if not entry.msgid_plural]
    assert sum(bool(entry.msgstr) for entry in singular) > 0.7 * len(singular)
    assert_losses_are_flagged(result, [e.msgid for e in singular], [e.msgstr for e in singular])
    flagged = {row.source for row in result.rows if row.outcome.flags}
    for entry in singular:
        if entry.msgid not in flagged and entry.flags == ["fuzzy"]:
            for sign in set(re.findall(r"[_&]|%s|</?b>|</span>|\{owner\}|other \{", entry.msgid)):
                assert entry.msgstr.count(sign) >= entry.msgid.count(sign), entry


def xliff(chance, version):
    ids = iter(range(10**4))
    span, point = ("g", "x") if version == "1.2" else ("pc", "ph")
    units = []
    for number in range(60):
        text = paragraph(chance, [f"<{point} id=''/>", "%s"], [f"<{span} id=''>{{}}</{span}>"])
        source = "<source>" + re.sub("''", lambda _: f'"{next(ids)}"', text) + "</source>"
        source += "<target>Déjà fait.</target>" * (number == 0)
        unit = "<trans-unit id='{}'>{}</trans-unit>"
        if version != "1.2":
            unit = "<unit id='{}'><segment>{}</segment></unit>"
        units.append(unit.format(number, source))
    if version == "1.2":
        return f"<xliff version='1.2'><file><body>{''.join(units)}</body></file></xliff>"
    return f"<xliff version='2.0' srcLang='en'><file id='f'>{''.join(units)}</file></xliff>"


def sides(content):
    sources = etree.XML(content).iter("source")
    (_, kept), *pairs = ((source, source.getparent().find("target")) for source in sources)
    assert kept.text == "Déjà fait."
    return pairs


def text_of(element):
    return "" if element is None else "".join(element.itertext())


@pytest.mark.parametrize("version", ["1.2", "2.0"])
@pytest.mark.parametrize("seed", SEEDS)
def test_xliff_keeps_its_codes(seed, version):
    before = xliff(random.Random(seed), version)
    for source, target in sides(translated(copying, before, "a.xlf").content):
        assert [source.text, *map(etree.tostring, source)] == [
            target.text,
            *map(etree.tostring, target),
        ]
    result = translated(hostile(seed), before, "a.xlf")
    pairs = sides(result.content)
    assert_losses_are_flagged(result, *(map(text_of, side) for side in zip(*pairs, strict=True)))
    for source, target in pairs:
        if text_of(target):
            assert sorted(target.xpath(".//@id")) == sorted(source.xpath(".//@id"))
            assert text_of(target).count("%s") >= text_of(source).count("%s")


def elements(page):
    """Each block that holds text, with the tags in it."""
    blocks = list(html.fromstring(f"<div>{page}</div>").iter("p", "li", "h2", "td", "th", "pre"))
    tags = [sorted((e.tag, e.get("href", e.get("src", ""))) for e in b.iter()) for b in blocks]
    return [block.text_content() for block in blocks], tags


@pytest.mark.parametrize("seed", SEEDS)
def test_html_keeps_its_elements(seed):
    chance = random.Random(seed)
    extras = ['<img src="a.png">', "<code>x_y</code>", "&amp;", "&lt;"]
    spans = ["<b>{}</b>", '<a href="/a?b=1">{}</a>', "<em><b>{}</b></em>"]
    blocks = ["<p>{}</p>", "<ul><li>{}</li></ul>", "<h2>{}</h2><pre>a  b</pre>"]
    page = "\n".join(
        chance.choice(blocks).format(paragraph(chance, extras, spans)) for _ in range(60)
    )
    assert translated(copying, page, "a.html").content.decode() == page
    result = translated(hostile(seed), page, "a.html")
    (sources, before), (outputs, after) = elements(page), elements(result.content.decode())
    assert after == before
    assert_losses_are_flagged(result, sources, outputs)


@pytest.mark.parametrize("seed", SEEDS)
def test_markdown_keeps_its_blocks_and_links(seed):
    chance = random.Random(seed)
    extras, spans = ["`x_y`"], ["**{}**", "[{}](https://example.org/a)", "*{}*"]
    blocks = ["{}", "- {}\n\n---", "## {}", "> {}\n\n```\na  b\n```", "| {} |\n|---|"]
    text = "".join(
        chance.choice(blocks).format(paragraph(chance, extras, spans)) + "\n\n" for _ in range(60)
    )
    assert translated(copying, text, "a.md").content.decode() == text
    result = translated(hostile(seed), text, "a.md")
    render = MarkdownIt().enable("table").render
    sources, before = elements(render(text))
    # A translated heading keeps its old anchor.
    outputs, after = elements(render(re.sub('<a id="[^"]*"></a>', "", result.content.decode())))
    assert after == before
    assert_losses_are_flagged(result, sources, outputs)


def runs_of(content):
    paragraphs = docx.Document(io.BytesIO(content)).paragraphs
    return [[(run.text, bool(run.bold)) for run in each.runs] for each in paragraphs]


@pytest.mark.parametrize("seed", SEEDS)
def test_word_keeps_its_paragraphs_and_parts(seed):
    chance, document, file = random.Random(seed), docx.Document(), io.BytesIO()
    for _ in range(60):
        added = document.add_paragraph()
        for number, text in enumerate(paragraph(chance, ["%s"], ["*{}*"]).split("*")):
            added.add_run(text).bold = True if number % 2 else None
    document.save(file)
    before = runs_of(file.getvalue())
    assert runs_of(translated(copying, file.getvalue(), "a.docx").content) == before
    result = translated(hostile(seed), file.getvalue(), "a.docx")
    assert (
        zipfile.ZipFile(io.BytesIO(result.content)).namelist() == zipfile.ZipFile(file).namelist()
    )
    texts = (["".join(t for t, _ in p) for p in side] for side in (before, runs_of(result.content)))
    assert_losses_are_flagged(result, *texts)


@pytest.mark.parametrize("seed", SEEDS)
def test_subtitles_keep_their_cues(seed):
    chance = random.Random(seed)
    text = "".join(
        f"{n}\n00:00:{n:02},000 --> 00:00:{n:02},900\n{paragraph(chance, (), ['<i>{}</i>'])}\n\n"
        for n in range(1, 60)
    )
    assert translated(copying, text, "a.srt").content.decode() == text
    result = translated(hostile(seed), text, "a.srt")
    before, after = list(srt.parse(text)), list(srt.parse(result.content.decode()))
    for old, new in zip(before, after, strict=True):
        assert (new.index, new.start, new.end) == (old.index, old.start, old.end)
        assert new.content.count("<i>") == new.content.count("</i>") == old.content.count("<i>")
    texts = ([re.sub("</?i>", "", cue.content) for cue in side] for side in (before, after))
    assert_losses_are_flagged(result, *texts)


@pytest.mark.parametrize("seed", SEEDS)
def test_plain_text_keeps_its_lines(seed):
    chance, extras = random.Random(seed), ["%s", "{name}", "https://example.org/a"]
    lines = [chance.choice(("", "  ", "- ")) + paragraph(chance, extras) for _ in range(60)]
    text = "\n".join(lines)
    assert translated(copying, text, "a.txt").content.decode() == text
    result = translated(hostile(seed), text, "a.txt")
    outputs = result.content.decode().split("\n")
    assert_losses_are_flagged(result, lines, outputs)
    for line, output in zip(lines, outputs, strict=True):
        assert all(output.count(extra) >= line.count(extra) for extra in extras)
