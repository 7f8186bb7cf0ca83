"""Stored corpora, models and indexes depend on each of these definitions."""

import pytest

from mtadapt import words

TEXT = "L'eau: 2.5mg, 腎臓です"
DEFINITIONS = [
    (words.words_and_numbers, "l eau 2.5mg 腎 臓 で す"),
    (words.words_of_a_pool, "l eau 2 5mg 腎 臓 です"),
    (words.words_of_a_language_model, "l eau 2 5mg 腎 臓 で す"),
    (words.words_of_prose, "eau mg 腎臓 です"),
    (words.runs_of_letters, "L'eau mg 腎臓です"),
    (words.WORD_OR_MARK.findall, "L ' eau : 2 . 5mg , 腎 臓 で す"),
    (words.WORD_NUMBER_OR_MARK.findall, "L' eau : 2.5 mg , 腎 臓 で す"),
]


@pytest.mark.parametrize(("words_of", "expected"), DEFINITIONS)
def test_each_job_keeps_its_words(words_of, expected):
    assert words_of(TEXT) == expected.split()
