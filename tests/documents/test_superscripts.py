"""An exponent, an index or a footnote's mark never becomes part of the number beside it."""

import io
import re

import docx
import pytest

from stand_in_models import stand_in

BABBLER = stand_in(lambda _: "Du bla et du bla")
"""It keeps no tag or placeholder by itself."""
XLIFF = "<xliff><file><trans-unit><source>{}</source></trans-unit></file></xliff>"
RAISED = [
    ("a.html", "10<sup>6</sup>"),
    ("a.html", "10<b><sup>-3</sup></b>"),
    ("a.html", "101<sub>2</sub>"),
    ("a.html", '2019<sup><a href="#n">3</a>,4</sup>'),
    ("a.html", '2.5<span class="note">7</span>'),
    ("a.html", "<sup>1</sup>20"),
    ("a.md", "10<sup>6</sup>"),
    ("a.md", "2019[3](#n)"),
    ("a.xlf", '10<g id="1">6</g>'),
    ("a.xlf", '10<bpt id="1">&lt;sup&gt;</bpt>6<ept id="1">&lt;/sup&gt;</ept>'),
    ("a.xlf", '10<x id="1"/>6<x id="2"/>'),
    ("a.xlf", '10<x id="1"/>6'),
    ("a.xlf", "10&lt;sup&gt;6&lt;/sup&gt;"),
]


def translated(translator, text, name):
    content = XLIFF.format(text) if name == "a.xlf" else text
    return translator.translate_document(content.encode(), name).content.decode()


@pytest.mark.parametrize(("name", "number"), RAISED)
def test_a_number_keeps_its_superscript_with_any_model(name, number):
    result = translated(BABBLER, f"The vial holds {number} cells.", name)
    assert number in result.rpartition("<target")[2]


def test_each_power_stays_in_its_place(t5):
    text = "A count of 10<sup>3</sup> is normal, and 10<sup>5</sup> is high."
    result = t5.translate_document(text.encode(), "a.html")
    pattern = r"10<sup>3</sup> est normal.* 10<sup>5</sup> est élevé"
    assert re.search(pattern, result.content.decode()) and not result.flags


def test_a_footnote_after_a_number_changes_no_word_and_joins_no_sentences(t5):
    text = "It opened in 2019<sup>2</sup> and closed in 2021.<sup>3</sup> Nobody came."
    result = t5.translate_document(text.encode(), "a.html")
    assert re.search(r"en 2019<sup>2</sup> .* en 2021\.<sup>3</sup> P", result.content.decode())
    assert result.sentences == 2


@pytest.mark.parametrize("number", ["1,2<b>50</b>", "1<span>,250</span>", "1,<span>250</span>"])
def test_a_number_that_is_only_styled_in_parts_is_translated_whole(t5, number):
    result = translated(t5, f"There are {number} beds.", "a.html")
    assert "1 250" in re.sub("<.*?>", "", result)


def test_a_word_file_keeps_its_exponent(t5):
    document = docx.Document()
    paragraph = document.add_paragraph("Each dose has ")
    paragraph.add_run("10").bold = True
    paragraph.add_run("9").font.superscript = True
    paragraph.add_run(" cells.")
    content = io.BytesIO()
    document.save(content)
    result = t5.translate_document(content.getvalue(), "a.docx").content
    (paragraph,) = docx.Document(io.BytesIO(result)).paragraphs
    assert "109 cellules" in paragraph.text
    assert [run.text for run in paragraph.runs if run.font.superscript] == ["9"]
    assert [run.text for run in paragraph.runs if run.bold] == ["10"]


@pytest.mark.parametrize(
    ("source", "said", "expected"),
    [
        ("On the 21<sup>st</sup> day", "Au jour 3 le 21e", "Au jour 3 le 21<sup>e</sup>"),
        ("On May 4<sup>th</sup> at noon", "Le 4 mai à midi", "Le 4 mai à midi"),
        ("Try Zed<sup>®</sup> cream now", "Vite, la crème Zed®", "Vite, la crème Zed<sup>®</sup>"),
    ],
)
def test_only_an_ordinals_ending_or_the_same_sign_is_raised(source, said, expected):
    result = translated(stand_in(lambda _: said), source, "a.html")
    assert result.replace("<sup></sup>", "") == expected
