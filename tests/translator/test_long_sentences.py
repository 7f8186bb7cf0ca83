"""A long sentence is translated to its end, or flagged."""

import pytest

from mtadapt.config.schema.decoding import Decoding
from mtadapt.corpora.corpus import Segment
from mtadapt.encoding.tags import Tagging
from mtadapt.models.bundle import Bundle
from mtadapt.models.search import Hypothesis
from mtadapt.translator.omissions import is_copied, is_cut_short
from mtadapt.translator.seams import joined_at_seams
from mtadapt.translator.translator import Translator

LEAFLET = (
    "Do not use this cream if you are allergic to one of its ingredients, if you have an open "
    "wound or a burn on the area to be treated, if you have ever had a serious skin reaction to "
    "another medicine, if you have a severe disease of the liver or the kidneys, if you are taking "
    "medicines that weaken the immune system, if you have been vaccinated in the last three weeks, "
    "if you work outside in the sun for most of the day, or if you are pregnant."
)
NO_PAUSE = (
    "The old man who lives in the small house at the end of the long road that leads to the river "
    "said that he had never seen so much water in the fields around the village in all his life."
)


@pytest.fixture(scope="module")
def framing(t5_export):
    return Bundle.open(t5_export / "models/0").framing()


class Tiring:
    """Copies a source in capitals, but loops or stops if that has over `most` pieces."""

    name, precision = "tiring", "float32"

    def __init__(self, framing, most, loops):
        self.framing, self.most, self.loops = framing, most, loops

    def search(self, requests, decoding):
        return [[self._translated(request.source, request.limit)] for request in requests]

    def _translated(self, ids, limit):
        if len(ids) <= self.most:
            ids = self.framing.encode([self.framing.decode(ids).title()])[0]
        elif self.loops:
            return Hypothesis((ids * limit)[:limit], -0.5 * limit, is_finished=False)
        else:
            ids = ids[: self.most // 2]
        return Hypothesis(ids, -0.5 * (len(ids) + 1), is_finished=True)


def answer_of(framing, line, most, loops, **options):
    translator = Translator(Tiring(framing, most, loops), framing, Decoding(), **options)
    ((_, answer),) = translator.translate_segments([Segment((line,), 0)], Tagging())
    return answer


def test_t5_reaches_the_last_clause_unasked(t5):
    result = t5.translate_document(LEAFLET.encode())
    text = result.content.decode()
    assert text.endswith("enceinte.") and "vaccin" in text and text.count(".") == 1
    assert "omission" not in [flag.kind for flag in result.flags]


def test_only_t5_is_known_to_break_off(t5_export, babbler_export):
    assert Bundle.open(t5_export / "models/0").breaks_off
    assert not Bundle.open(babbler_export / "models/0").breaks_off


@pytest.mark.parametrize("loops", [False, True])
@pytest.mark.parametrize("line", [LEAFLET, NO_PAUSE])
def test_any_model_tries_again_in_parts(framing, line, loops):
    answer = answer_of(framing, line, 38, loops, tries_again=True)
    assert (answer.text.lower(), answer.is_cut_short) == (line.lower(), False)
    assert answer.mean_log_probability == -0.5 and answer.pieces > 38


@pytest.mark.parametrize("loops", [False, True])
def test_what_stays_short_is_known_to_be(framing, loops):
    assert answer_of(framing, LEAFLET, 3, loops, tries_again=True).is_cut_short


def test_bulk_work_takes_the_first_try(framing):
    assert LEAFLET.startswith(answer_of(framing, LEAFLET, 38, False).text)


@pytest.mark.parametrize("loops", [False, True])
def test_the_first_try_is_cut_short_if_the_search_did_not_finish(framing, loops):
    assert answer_of(framing, LEAFLET, 38, loops).is_cut_short == loops


def test_an_empty_line_has_no_score(framing):
    assert answer_of(framing, "", 38, False).mean_log_probability is None


def test_a_translation_that_stays_short_is_flagged(t5, monkeypatch):
    engine = t5.model._translator.engine
    monkeypatch.setattr(engine, "search", Tiring(None, 4, loops=False).search)
    assert [flag.kind for flag in t5.translate_document(LEAFLET.encode()).flags] == ["omission"]


@pytest.mark.parametrize(
    ("translation", "lang", "is_short"),
    [
        ("Le vieil homme a parlé.", "fr", True),
        (NO_PAUSE[:-12], "fr", True),
        (f"« {NO_PAUSE} »", "fr", False),
        (NO_PAUSE[:-1], "th", False),
        (
            "住在通往河边的长路尽头小屋里的老人说，他一生中从未在村子周围的田里见过这么多水。",
            "zh",
            False,
        ),
    ],
)
def test_what_counts_as_cut_short(translation, lang, is_short):
    assert is_cut_short(NO_PAUSE, translation, lang) == is_short


def test_a_fragment_left_in_english_is_noticed_but_names_are_not():
    assert is_copied("for the care of older patients,", "for the care of older patients,")
    assert not is_copied("with Ann Lee, Bob Ray and Eva Kim,", "avec Ann Lee, Bob Ray et Eva Kim,")


@pytest.mark.parametrize(
    ("sources", "translations", "joined"),
    [
        (["It fell,", "and it rose."], ["Il tomba.", "Et il monta."], "Il tomba, et il monta."),
        (["It fell.", "It rose."], ["Il tomba.", "Il monta."], "Il tomba. Il monta."),
        (["He left,", "said Lee."], ["Il partit.", "Lee le dit."], "Il partit, Lee le dit."),
        (["He left for", "Nice."], ["Il partit pour.", "Nice."], "Il partit pour Nice."),
    ],
)
def test_a_cut_leaves_no_stop_and_no_capital(sources, translations, joined):
    assert joined_at_seams(sources, translations, "fr") == joined


def test_a_cut_is_mended_as_the_language_writes():
    sources = ["He saw,", "patients."]
    assert joined_at_seams(sources, ["Er sah.", "Patienten."], "de") == "Er sah, Patienten."
    assert joined_at_seams(sources, ["他看到。", "病人。"], "zh") == "他看到，病人。"


@pytest.mark.parametrize(
    ("source", "translation", "lang", "is_short"),
    [
        ("FOR over EXECUTE statement", "instruction", "fr", True),
        ("Open the recent file list", "Verlaufslistenöffnung", "de", False),
        ("Are you really sure about it", "本当ですか", "ja", False),
        ("Frequently Asked Questions", "FAQ", "fr", False),
    ],
)
def test_one_short_word_does_not_translate_many(source, translation, lang, is_short):
    assert is_cut_short(source, translation, lang) == is_short
