"""Each format of document, through t5-small."""

import io
import re
import shutil
import subprocess

import docx
import polib
import pytest
import srt
from lxml import etree
from markdown_it import MarkdownIt

import mtadapt
from mtadapt.documents.formats import names
from mtadapt.errors import UserError
from prerequisites import require
from projects import SHARED_DATA, needs_real_corpora, zipped

XLIFF_1 = """<?xml version="1.0"?>
<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">
<file original="a" source-language="en-GB" datatype="html"><body>
<trans-unit id="1"><source>The <g id="1">red</g> car is <x id="2"/> years old.</source><note>A note</note></trans-unit>
<trans-unit id="2"><source>Good morning.</source><target state="translated">Salut.</target></trans-unit>
<group translate="no"><trans-unit id="3"><source>Leave this.</source></trans-unit></group>
<trans-unit id="4"><source>A <bpt id="1">&lt;b></bpt>black<ept id="1">&lt;/b></ept> cat.</source><target state="new">A black cat.</target></trans-unit>
<trans-unit id="5"><source>A dog. A house.</source><seg-source><mrk mtype="seg" mid="1">A dog.</mrk> <mrk mtype="seg" mid="2">A house.</mrk></seg-source></trans-unit>
</body></file></xliff>"""
XLIFF_2 = """<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="en"><file id="f">
<unit id="1"><segment><source>The <pc id="1">red</pc> car of <mrk id="m" translate="no">Black Cat</mrk>.</source></segment>
<ignorable><source> </source></ignorable>
<segment state="final"><source>Hello.</source><target>Salut.</target></segment></unit>
</file></xliff>"""
HTML = """<!DOCTYPE html>\r
<html lang=en><style>p { color: red }</style><!-- a comment -->
<p class='x'>
  The <b>red</b> car &amp; <a href="/a?b=1&c=2" title="A house">the dog</a>.<br>Press <kbd>Enter</kbd> if a &lt; b.
<p translate="no">Leave this<pre>the code</pre><script>alert("the cat")</script>"""
MARKDOWN = """---
title: The dog
---
# The **red** car ##

> - [ ] Call the [doctor] and run `make all`
>   in the [morning](https://a.org/b_c).

| Name | Daily dose |
|---|--:|

```
the cat
```

[doctor]: http://d.org
"""
SRT = "1\r\n00:00:01,000 --> 00:00:02,500\r\nThe <i>red</i> car is waiting\r\nin front of the house.\r\n\r\n2\r\n00:00:03,000 --> 00:00:04,000\r\n{\\an8}- Thank you.\r\n- Good night.\r\n"


def translated(translator, content, name):
    return translator.translate_document(content.encode(), name).content.decode()


def targets(xliff):
    found = (
        etree.tostring(target, encoding=str)
        for target in etree.XML(xliff.encode()).iter("{*}target")
    )
    return [re.sub(r"^<[^>]*>|</target>\s*$", "", target) for target in found]


def test_xliff_1_gets_marked_targets_where_it_has_none(t5):
    result = translated(t5, XLIFF_1, "a.xlf")
    first, kept, copied, segmented = targets(result)
    assert re.fullmatch(r'La voiture <g id="1">rouge</g> .*<x id="2"/> ans\.', first)
    assert (kept, copied) == (
        "Salut.",
        'Un chat <bpt id="1">&lt;b&gt;</bpt>noir<ept id="1">&lt;/b&gt;</ept>.',
    )
    assert (
        segmented
        == '<mrk mtype="seg" mid="1">Un chien.</mrk> <mrk mtype="seg" mid="2">Une maison.</mrk>'
    )
    assert result.count('state="needs-review-translation" state-qualifier="mt-suggestion"') == 3
    assert 'target-language="fr"' in result and "</target><note>A note" in result
    assert translated(t5, result, "a.xlf") == result


def test_xliff_2_keeps_what_is_final_or_protected(t5):
    result = translated(t5, XLIFF_2, "a.xliff")
    first, kept = targets(result)
    assert (
        '<pc id="1">rouge</pc>' in first and '<mrk id="m" translate="no">Black Cat</mrk>' in first
    )
    assert (
        kept == "Salut." and result.count("machine-translation") == 1 and 'trgLang="fr"' in result
    )


def test_html_changes_only_its_text(t5):
    result = translated(t5, HTML, "a.html")
    assert result.startswith(HTML[: HTML.index("The <b>")].replace("=en", '="fr-t-en-t0-und"'))
    assert result.endswith(HTML[HTML.index("\n<p translate") :])
    assert "voiture <b>rouge</b>" in result and "<kbd>Enter</kbd> si a &lt; b" in result
    assert '<a href="/a?b=1&c=2" title="Une maison">le chien</a>' in result


def test_html_in_another_charset_gets_character_references(t5):
    assert "&#233;cole" in translated(t5, '<meta charset="latin1"><p>The school</p>', "a.htm")


def test_markdown_keeps_its_structure_code_and_addresses(t5):
    result = translated(t5, MARKDOWN, "a.md")

    def structure(text):
        return sorted(re.findall(r"<[^>]+>", MarkdownIt().enable("table").render(text)))

    anchor = '<a id="the-red-car"></a>'
    assert structure(result.replace(anchor, "")) == structure(MARKDOWN)
    assert result.startswith(
        f"---\ntitle: Le chien\n---\n# La voiture **rouge**{anchor} ##\n\n> - [ ] "
    )
    assert "[médecin][doctor]" in result and "`make all`" in result and "| Nom |" in result
    assert result.endswith(MARKDOWN[MARKDOWN.index("|---") :])


def test_subtitles_keep_their_times_styles_and_lines(t5):
    result = translated(t5, SRT, "a.srt")
    before, after = (list(srt.parse(subtitles)) for subtitles in (SRT, result))
    assert [(c.start, c.end) for c in after] == [(c.start, c.end) for c in before]
    assert "<i>rouge</i>" in after[0].content and after[0].content.count("\n") == 1
    assert after[1].content.startswith("{\\an8}- ") and "\n- Bonne nuit" in after[1].content
    assert result.count("\r\n") == SRT.count("\r\n")


def test_a_line_break_does_not_push_a_span_off_its_words(t5):
    cue = "1\n00:00:01,000 --> 00:00:02,000\nThe server is <i>very slow</i>\nthis morning.\n"
    (result,) = srt.parse(translated(t5, cue, "a.srt"))
    assert "<i>très lent</i>" in " ".join(result.content.split()) and "\n" in result.content


def test_a_memory_match_is_not_marked_as_a_machines(t5_export, tmp_path):
    memory = tmp_path / "memory.tsv"
    memory.write_text("Good night.\tDormez bien.\n")
    translator, texts = (
        mtadapt.load(t5_export, memory=memory),
        ("Good night.", "Good night. Hello."),
    )
    catalogue = "".join(f'msgid "{text}"\nmsgstr ""\n\n' for text in texts)
    notes = re.findall("^# ([A-Z].+)", translated(translator, catalogue, "a.po"), re.MULTILINE)
    assert notes == ["From the translation memory", "Machine translation by mtadapt"]
    units = "".join(f"<trans-unit><source>{text}</source></trans-unit>" for text in texts)
    xliff = translated(translator, f"<xliff><file><body>{units}</body></file></xliff>", "a.xlf")
    assert re.findall('qualifier="(.+?)"', xliff) == ["leveraged-tm", "mt-suggestion"]


def leaflet():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Information for the patient"
    paragraph = document.add_paragraph("The ")
    paragraph.add_run("red").bold = True
    paragraph.add_run(" car is ")
    paragraph.add_run("fast.\tGood night.")
    document.add_table(1, 2, "Table Grid").cell(0, 1).text = "Daily dose"
    content = io.BytesIO()
    document.save(content)
    return content.getvalue()


def test_a_word_file_keeps_its_formatting(t5):
    result = docx.Document(io.BytesIO(t5.translate_document(leaflet(), "a.docx").content))
    assert result.paragraphs[0].text == "La voiture rouge est rapide.\tBonne nuit."
    assert [run.text for run in result.paragraphs[0].runs if run.bold] == ["rouge"]
    assert result.tables[0].cell(0, 1).text == "Dose quotidienne"
    assert "pour le patient" in result.sections[0].header.paragraphs[0].text


def passes_msgfmt(text):
    require(shutil.which("msgfmt"), "gettext")
    command = ["msgfmt", "--check-format", "--use-fuzzy", "--output-file=-", "-"]
    return not subprocess.run(
        command, input=text.encode(), capture_output=True, check=False
    ).returncode


@needs_real_corpora
def test_a_catalogue_passes_msgfmt_whatever_the_model_writes(babbler):
    catalogue = polib.pofile(str(SHARED_DATA / "postgresql/po/plpgsql.fr.po"))
    for entry in catalogue[1:]:
        entry.msgstr_plural = dict.fromkeys(entry.msgstr_plural, "")
        entry.flags, entry.msgstr = ["c-format"] * bool(re.search(r"%[sd]", entry.msgid)), ""
    result = polib.pofile(translated(babbler, str(catalogue), "a.po"))
    drafts = [entry for entry in result[1:] if "left untranslated" not in entry.tcomment]
    assert result[0] == catalogue[0] and all(entry.fuzzy for entry in drafts)
    assert len(drafts) > len(result) / 4
    assert passes_msgfmt(str(result))
    next(entry for entry in drafts if "c-format" in entry.flags).msgstr = "sans"
    assert not passes_msgfmt(str(result))


def test_a_template_gets_its_plurals_placeholders_and_line_ends(t5):
    template = (
        'msgid "One file\\n"\nmsgid_plural "%(n)d files of {user}\\n"\nmsgstr[0] ""\nmsgstr[1] ""\n'
    )
    result = polib.pofile(translated(t5, template, "a.pot"))
    one, many = result[0].msgstr_plural.values()
    assert one.endswith("\n") and re.fullmatch(r"%\(n\)d \w+ de \{user\}\n", many)
    assert result.metadata["Language"] == "fr"


@pytest.mark.parametrize(
    ("name", "text", "written"),
    [
        ("a.html", "<p>Hello</p>", "<p>&lt;script&gt;*x* &amp; [a](b) --&gt;</p>"),
        ("a.md", "Hello", r"&lt;script>\*x\* & \[a\](b) -->"),
        ("a.srt", "1\n00:00:01,000 --> 00:00:02,000\nHello\n", "< script>*x* & [a](b) -- >"),
        (
            "a.xlf",
            XLIFF_2.replace("The <pc", "Hello</source></segment><segment><source><pc"),
            "&lt;script&gt;*x* &amp;",
        ),
    ],
)
def test_text_stays_text(babbler_export, tmp_path, name, text, written):
    memory = tmp_path / "memory.tsv"
    memory.write_text("Hello\t<script>*x* & [a](b) -->\n")
    assert written in translated(mtadapt.load(babbler_export, memory=memory), text, name)


ENTITY = '<!DOCTYPE x [<!ENTITY e SYSTEM "secret.txt">]><xliff><file><trans-unit><source>&e;</source></trans-unit></file></xliff>'
REFUSED = {
    "not well-formed": ("a.xlf", XLIFF_1[:-30].encode()),
    "has an entity of its own, &e;": ("a.xlf", ENTITY.encode()),
    "is no XLIFF file": ("a.xlf", b"<tmx/>"),
    "translated from 'de'": ("a.xlf", XLIFF_1.replace("en-GB", "de").encode()),
    "translated into 'de'": ("a.po", b'msgid ""\nmsgstr "Language: de\\n"\n'),
    "no valid PO": ("a.po", b"Just text.\n"),
    "line 1: this is no valid SRT": ("a.srt", b"Just text.\n"),
    "line 2: this is not UTF-8": ("a.html", b"<p>\n\xe9"),
    "no whole docx": ("a.docx", b"PK"),
    "holds no Word document": ("a.docx", zipped({"a": "b"})),
    "unpacks to far more": ("a.docx", zipped({"word/document.xml": bytes(80_000_000)})),
    "line 1: one paragraph has over 2,000 tags": ("a.html", b"<b>a</b>" * 1001),
    ".pdf files cannot be translated": ("a.pdf", b"%PDF"),
}


@pytest.mark.parametrize("message", REFUSED)
def test_a_bad_document_is_refused_by_name(babbler, message):
    name, content = REFUSED[message]
    with pytest.raises(UserError, match=f"{name}.*{re.escape(message)}"):
        babbler.translate_document(content, name)


def test_an_oversized_document_is_refused(babbler, monkeypatch):
    monkeypatch.setattr(names, "MOST_BYTES", 100)
    with pytest.raises(UserError, match="holds over"):
        babbler.translate_document(HTML.encode(), "a.html")


def test_a_refusal_leaves_the_output_as_it_was(babbler_export, project):
    project.write("a.xlf", XLIFF_1[:-30])
    project.write("out.xlf", "earlier")
    project.mtadapt(
        "translate", babbler_export, "a.xlf", "-o", "out.xlf", "--flags", "f", fails=True
    )
    assert project.lines("a.xlf") and (project / "out.xlf").read_text() == "earlier"
    assert not (project / "f").exists()
