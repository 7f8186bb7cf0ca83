import pytest
from hypothesis import given
from hypothesis import strategies as st

from mtadapt.documents.layout import Cutter, Span, unwrapped, wrapped_like

HEADINGS = {"results": "RES", "methods": "MaM"}


def bracketed(text, layout="paragraphs", langs=("en", "fr")):
    parts = Cutter(langs, HEADINGS, "US").cut(text, layout)
    return "".join(f"[{p.section} {p.text}]" if isinstance(p, Span) else p for p in parts)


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


def test_a_language_without_a_splitter_is_still_cut():
    assert bracketed("Ndiyo. Hapana.", langs=("sw", "en")) == "[US Ndiyo.] [US Hapana.]"


def test_lines_are_not_cut():
    assert bracketed("- One. Two.\n12\n", "lines") == "[US - One. Two.]\n[US 12]\n"


def test_wrapped_paragraphs_are_joined_and_wrapped_again():
    text = "It was a long sentence that someone had to\nbreak in two.\n\n- An item\n- Another\n"
    assert unwrapped(text).startswith("It was a long sentence that someone had to break in two.\n")
    assert wrapped_like(text, unwrapped(text)) == text


@given(st.text(st.sampled_from("aB .:!?-#1\n\r\t。好\u2028\u00a0")))
def test_no_word_and_no_line_is_lost(text):
    parts = Cutter(("en", "fr"), HEADINGS, "US").cut(text, "paragraphs")
    joined = "".join(part.text if isinstance(part, Span) else part for part in parts)
    assert ["".join(line.split()) for line in joined.split("\n")] == [
        "".join(line.split()) for line in text.split("\n")
    ]
