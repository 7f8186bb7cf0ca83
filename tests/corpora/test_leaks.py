"""What counts as a leak. The text is model-written."""

import pytest

from mtadapt.corpora.leaks import Leak, LeakIndex
from projects import OFFLINE

SHORT = "The patient recovered fully."
LONG = "The dose was raised to 2.5 mg in week 1"
TWO = "Nobody left the trial early. Two of the nurses fell ill."
ENGLISH = LeakIndex("en", [(text, text) for text in (SHORT, LONG, TWO, "Yes.", "Side effects")])


@pytest.mark.parametrize(
    ("training", "leaked"),
    [
        (f"She was treated at home. {SHORT}", SHORT),
        ("the patient recovered fully . she went home .", SHORT),
        (f"Results: {LONG.replace('.', ',')} and then lowered", LONG),
        ("Two of the nurses fell ill.", TWO),
        ("It rained. Nobody left the trial early!", TWO),
    ],
)
def test_a_sentence_leaks_from_and_into_a_longer_line(training, leaked):
    assert ENGLISH.leaks_in(training) == [Leak(leaked, is_whole_line=False)]


@pytest.mark.parametrize(
    "training",
    [
        "Yes. We agree.",
        "Side effects. None were seen.",
        "It is not known whether the patient recovered fully.",
        f"{LONG}2.",
        LONG.replace("2.5", "25"),
        "The nurses fell ill.",
        "…",
    ],
)
def test_tiny_lines_and_parts_of_sentences_are_no_leak(training):
    assert ENGLISH.leaks_in(training) == []


def test_a_whole_line_leaks_whatever_its_length_and_at_each_place():
    index = LeakIndex("en", [("Yes.", 1), ("yes", 2), ("", 3)])
    assert index.leaks_in("YES!") == [Leak(1, True), Leak(2, True)]
    assert index.leaks_in("") == []


def test_chinese_needs_no_spaces():
    index = LeakIndex(
        "zh", [("患者已经完全康复。", 1), ("是的。", 2), ("没有任何一名受试者提前退出这项试验", 3)]
    )
    assert index.leaks_in("她在家接受治疗。患者 已经 完全 康复 。") == [Leak(1, False)]
    assert index.leaks_in("结果表明没有任何一名受试者提前退出这项试验，很好。") == [Leak(3, False)]
    assert index.leaks_in("是的。我们同意。") == []


def test_cleaning_removes_a_segment_that_holds_a_test_sentence(project):
    project.write("exam.tsv", f"{SHORT}\tLe patient a bien guéri.\nYes.\tOui.\n")
    project.write(
        "text.tsv",
        f"It rained. {SHORT}\tIl pleuvait. Il est guéri.\n"
        "It snowed. He is well again.\tIl neigeait. Le patient a bien guéri.\n"
        "Yes. We agree.\tOui. Nous acceptons.\n",
    )
    corpora = {name: {"path": f"{name}.tsv", "langs": ["en", "fr"]} for name in ("exam", "text")}
    corpora["exam"]["role"] = "test"
    project.configure(OFFLINE, corpora=corpora)
    assert [segment.line for segment in project.segments("text", cleaned=True)] == [3]
