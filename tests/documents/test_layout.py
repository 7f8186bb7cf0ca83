import pytest
from hypothesis import given
from hypothesis import strategies as st

from mtadapt.corpora.reading.running_text import sentences_of
from mtadapt.documents.document_translator import _Job
from mtadapt.documents.layout import Cutter
from mtadapt.translator.sentence_translator import Translated
from stand_in_models import stand_in

HEADINGS = {"results": "RES", "methods": "MaM", "研究结果": "RES"}


def bracketed(text, langs=("en", "fr"), form="[{0.section} {1}]"):
    def translate(sentences):
        return [Translated([form.format(s, s.spelt(s.text))], None) for s in sentences]

    return _Job("The text", Cutter(langs, HEADINGS, "US"), translate, None).plain(
        text, "lines", True
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Dr. Li came. It rained.", "[US Dr. Li came.] [US It rained.]"),
        ("  One.\r\n\r\n\tTwo.\t12\n", "  [US One.]\r\n\r\n\t[US Two.]\t12\n"),
        ("- a cat\n2. A dog\n---\n", "- [US a cat]\n2. [US A dog]\n---\n"),
        ("# Results\n\nIt fell.\n\n\nNext.", "# [RES Results]\n\n[RES It fell.]\n\n\n[US Next.]"),
        (
            "Methods: We asked. RESULTS: They said.",
            "[MaM Methods]: [MaM We asked.] [RES RESULTS]: [RES They said.]",
        ),
        ("Note: it fell.", "[US Note: it fell.]"),
        ("- [ ] Due\n- [x] Done", "- [ ] [US Due]\n- [x] [US Done]"),
        ("The  dog sleeps.  It snores.", "[US The  dog sleeps.]  [US It snores.]"),
        ("-k, --keep  keep the files", "-k, --keep  [US keep the files]"),
        ("Results:", "[RES Results]:"),
        ("", ""),
    ],
)
def test_sentences_and_sections_are_found_and_the_layout_stays(text, expected):
    assert bracketed(text) == expected


@pytest.mark.parametrize("space", ["\u00a0", "\u00a0 ", " \u00a0", "\u202f", "\u2003", "\u200b"])
def test_any_space_ends_a_sentence_and_stays_inside_one(space):
    text = f"Ask Dr.\u00a0Li.{space}Take 5\u00a0mg!{space}Rest."
    assert bracketed(text) == "[US Ask Dr.\u00a0Li.] [US Take 5\u00a0mg!] [US Rest.]"


def test_sentences_are_spaced_as_the_target_language_does():
    assert bracketed("好。不。", langs=("zh", "en")) == "[US 好。] [US 不。]"
    assert bracketed("Yes. Never.", langs=("en", "zh")) == "[US Yes.][US Never.]"
    assert bracketed("Results: None.", langs=("en", "zh")) == "[RES Results]：[RES None.]"
    assert bracketed("研究结果：好。", langs=("zh", "en")) == "[RES 研究结果]: [RES 好。]"


def test_a_language_without_a_splitter_is_still_cut():
    assert bracketed("Ndiyo. Hapana.", langs=("sw", "en")) == "[US Ndiyo.] [US Hapana.]"


PASTED = "It was a long sentence that someone had to\nbreak in two.\n\n- An item\n- Another\n"


@pytest.mark.parametrize("layout", ["wrapped", "paragraphs"])
def test_wrapped_paragraphs_are_joined_and_wrapped_again(layout):
    translator = stand_in(lambda text: text.replace("long", "very long"))
    assert translator.translate(PASTED, layout) == (
        "It was a very long sentence that someone\nhad to break in two.\n\n- An item\n- Another\n"
    )
    assert "It was a long sentence that someone had to break in two." in translator.engine.asked


def test_each_layout_parts_lines_where_it_says():
    def sentences(layout):
        return (
            stand_in()
            .translate_document((PASTED + "\nred\nblue").encode(), layout=layout)
            .sentences
        )

    assert list(map(sentences, ["lines", "paragraphs", "wrapped"])) == [6, 5, 4]


@given(st.text(st.sampled_from("aB .:!?-#1\n\r\t。好\u2028\u00a0")))
def test_no_word_and_no_line_is_lost(text):
    text = text.replace("\r", "\r\n")
    joined = bracketed(text, form="{1}")
    assert ["".join(line.split()) for line in joined.split("\n")] == [
        "".join(line.split()) for line in text.split("\n")
    ]


def test_a_long_text_and_a_run_of_dots_are_split_like_any_other():
    sentences = ["Ask Dr. Li about it.", "Chapter one" + "." * 30_000, "It is on page 5."] * 2
    sentences += ["Mr. Lee said so."] * 1500
    assert sentences_of(" ".join(sentences), "en") == sentences
