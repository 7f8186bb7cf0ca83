"""Omissions and copies of the source are flagged, and doubtful segments sort first."""

import pytest

from mtadapt.config.schema.decoding import Decoding
from mtadapt.encoding.tags import Tagging
from mtadapt.translator.assessing import Candidate, assess, confidence_of_passage
from mtadapt.translator.copies import copied_words
from mtadapt.translator.coverage import Claim, words_left_out
from mtadapt.translator.flags import Flag
from mtadapt.translator.markup.sentences import Sentence
from mtadapt.translator.origins import Match
from mtadapt.translator.translator import Answer, Translator
from stand_in_models import stand_in

LANGS = ("en", "fr")
SOURCE = "When the fever is high, the child should drink water, and the parents must call a nurse."
CLAUSES = (
    "Lorsque la fièvre est élevée, ",
    "l'enfant doit boire de l'eau",
    " et les parents doivent appeler une infirmière",
)


def left_out(t5, source, translation):
    model = t5.model._translator
    return words_left_out([Claim(source, translation, [])], model.engine, model.framing)[0]


@pytest.mark.parametrize(("dropped", "word"), [(0, "fever"), (1, "drink"), (2, "nurse")])
def test_a_dropped_clause_is_named_although_the_sentence_ends_on_a_stop(t5, dropped, word):
    rest = "".join(clause for n, clause in enumerate(CLAUSES) if n != dropped)
    clause = next(clause for clause in SOURCE.split(",") if word in clause)
    words = left_out(t5, SOURCE, f"{' '.join(rest.capitalize().split())}.")
    assert words and words.split()[-1] in clause


@pytest.mark.parametrize(
    ("source", "translation", "words"),
    [
        ("%d folder was deleted", "%d a été supprimé", "folder"),
        ("The children are drinking water", "Les enfants boivent", "water"),
        ("Everything happened yesterday evening", "Tout s'est passé hier soir", ""),
        ("The file was not found", "Fichier introuvable", ""),
    ],
)
def test_a_short_message_is_flagged_only_if_it_lacks_a_word(t5, source, translation, words):
    assert left_out(t5, source, translation) == words


def forgetful(text):
    return text.replace(" the child should drink water,", "")


@pytest.mark.parametrize(("ending", "is_long"), [("at 9 or at 10 or at 11", True), ("at 9", False)])
def test_only_a_long_line_that_lacks_words_is_tried_again_in_clauses(ending, is_long):
    def behaviour(text):
        return text.replace(" children drink water,", "") if "call" in text else text

    source = f"Fever is high, children drink water, and parents call us {ending}."
    result = stand_in(behaviour, ("en", "en")).translate_document(source.encode())
    assert result.content.decode() == (source if is_long else behaviour(source))
    assert [flag.kind for flag in result.flags] == ([] if is_long else ["omission"])


def test_what_a_second_try_still_lacks_is_flagged():
    translator = stand_in(lambda text: text.replace("child should drink water", ""), ("en", "en"))
    (flag,) = translator.translate_document(SOURCE.encode()).flags
    assert flag.kind == "omission" and "child" in flag.detail


@pytest.mark.parametrize(
    ("behaviour", "options"),
    [
        (forgetful, {}),
        (forgetful, {"breaks_off": True}),
        (lambda text: "mot " * (len(text) // 3) + ".", {"tries_again": True}),
    ],
)
def test_bulk_work_and_translations_of_a_usual_length_cost_no_pass(behaviour, options):
    engine, scored = stand_in(behaviour).engine, []
    engine.piece_scores = scored.extend
    Translator(engine, engine.framing, Decoding(), **options).translate([SOURCE], Tagging())
    assert (engine.asked, scored) == ([SOURCE], [])


@pytest.mark.parametrize(
    "text",
    ["Save changes", "could not connect", "warning: disk full", "See it on example.org/a for %s."],
)
def test_a_copied_message_is_flagged(text):
    flags = stand_in().translate_document(text.encode()).flags
    assert [flag.kind for flag in flags] == ["untranslated"]


def test_a_long_run_of_copied_words_is_named():
    source = "Nurses should read the guide for the care of older patients."
    translation = "Il faut lire le guide for the care of older patients."
    assert copied_words(source, translation, LANGS) == "guide for the care of older patients"


@pytest.mark.parametrize(
    "kept",
    [
        "Description",
        "Ann Lee, Bob Ray, Eva Kim",
        "New England Journal",
        "tool stash pop",
        "tool remote show [<options>] <name>",
        "$ tool clean all -f",
        "SELECT name FROM users",
        '"the tale of the lost ring"',
        "none, some, most, all, other",
    ],
)
def test_names_commands_and_shared_words_are_no_copies(kept):
    assert not copied_words(kept, kept, LANGS)
    assert not copied_words(f"Try {kept}", f"Essayez {kept}", LANGS)


def test_nothing_is_a_copy_between_two_varieties_of_a_language():
    assert not copied_words(SOURCE, SOURCE, ("en_US", "en_GB"))


def confidence(text, log_probability):
    answer = Answer(text, False, log_probability=log_probability, pieces=2)
    return assess([Candidate(Sentence("Exit", "US", ""), text, answer)], LANGS)[0].confidence


def test_confidence_falls_with_the_search_s_score_and_for_a_copy():
    assert (
        1 > confidence("Quitter", -0.2) > confidence("Sortie", -3) > confidence("Issue", -900) > 0
    )
    assert confidence("Exit", -0.2) < confidence("Quitter", -0.2)


def test_confidence_falls_with_each_sentence_and_flag_and_rises_with_a_near_match():
    flag, far, near = Flag("", "number", "", "", ""), Match("", "", 60), Match("", "", 95)
    rising = [
        confidence_of_passage([0.8, 0.8], [flag]),
        confidence_of_passage([0.8, 0.8], []),
        confidence_of_passage([0.8], []),
        confidence_of_passage([0.8], [], far),
        confidence_of_passage([0.8], [], near),
        confidence_of_passage([1.0], []),
    ]
    assert rising == sorted(set(rising)) and (rising[2], rising[-1]) == (pytest.approx(0.8), 1)
