"""Subtitles are translated by the sentence, and keep their cues."""

import pytest
import srt

from capitals import in_capitals
from mtadapt.errors import UserError
from stand_in_models import copying, hostile


def subtitles(*cues, pause=0):
    times = (f"00:{n * pause:02}:{n:02},000 --> 00:{n * pause:02}:{n:02},900" for n in range(60))
    return "".join(f"{n}\n{next(times)}\n{cue}\n\n" for n, cue in enumerate(cues, 1))


def run(text, behaviour=str.upper, langs=("en", "fr")):
    translator = in_capitals(behaviour, langs)
    result = translator.translate_document(text.encode(), "a.srt").content.decode()
    return result, sorted(set(translator.engine.asked))


@pytest.mark.parametrize(
    ("cues", "sentences"),
    [
        (["When it rains,", "we stay at home."], ["When it rains, we stay at home."]),
        (["- Hello.\n- I think that", "Mary knows."], ["Hello.", "I think that Mary knows."]),
        (["{\\an8}<i>We waited...</i>", "<i>...until dawn.</i>"], ["We waited until dawn."]),
        (["<i>We waited there,</i>\n<i>until dawn.</i>"], ["We waited there, until dawn."]),
        (["Chapter One", "It rains."], ["Chapter One", "It rains."]),
        (
            ["[door slams]", "♪ la la ♪", "and so", "- Go."],
            ["Go.", "and so", "door slams", "la la"],
        ),
        (["<i>Titanic</i> is long,\nand <b>sad</b>"], ["Titanic is long, and sad"]),
    ],
)
def test_the_model_gets_whole_sentences_and_each_cue_its_words(cues, sentences):
    result, asked = run(subtitles(*cues))
    assert asked == sentences
    assert result.lower() == subtitles(*cues).lower()
    assert not any(sentence in result for sentence in sentences)


def test_no_sentence_runs_over_a_long_pause():
    assert run(subtitles("If it rains,", "we stay.", pause=1))[1] == ["If it rains,", "we stay."]


@pytest.mark.parametrize(
    ("target", "translation", "shares"),
    [
        (
            "fr",
            "Quand il pleuvra, nous resterons ici.",
            ["Quand il pleuvra,", "nous resterons ici."],
        ),
        ("zh", "下雨的时候，我们待在家里。", ["下雨的时候，", "我们待在家里。"]),
        ("fr", "Restons !", ["Restons !", "Restons !"]),
    ],
)
def test_a_sentence_is_shared_out_at_its_punctuation(target, translation, shares):
    source = subtitles("When the rain comes", "we stay inside.")
    assert run(source, lambda _: translation, ("en", target))[0] == subtitles(*shares)


SAMPLE = subtitles(
    "{\\an8}<i>The red car is waiting\nin front of the house,</i>",
    "and <b>nobody</b> knows why",
    "it is there.\n- Good night.",
)


def test_a_model_that_copies_changes_nothing():
    text = "\ufeff" + SAMPLE.replace("\n", " \r\n")
    assert run(text, copying)[0] == text


@pytest.mark.parametrize("seed", range(12))
def test_a_hostile_model_leaves_every_cue_its_times_and_styles(seed):
    before, after = (list(srt.parse(text)) for text in (SAMPLE, run(SAMPLE, hostile(seed))[0]))
    assert [(c.index, c.start, c.end) for c in after] == [(c.index, c.start, c.end) for c in before]
    assert after[0].content.startswith("{\\an8}<i>") and after[0].content.endswith("</i>")
    assert all(cue.content.count("<b>") == cue.content.count("</b>") for cue in after)
    assert "\n- " in after[2].content and all(cue.content.strip() for cue in after)


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ("01,000 -->", "01,000 ->", 7),
        ("00:00:01,900", "soon", 7),
        ("00:00:01,000 --> 00:00:01,900\n", "", 6),
        ("1\n", "\nTitle\n1\n", 2),
    ],
)
def test_a_malformed_file_is_refused_with_its_line(old, new, line):
    with pytest.raises(UserError, match=rf"a\.srt, line {line}: "):
        run(SAMPLE.replace(old, new, 1))
