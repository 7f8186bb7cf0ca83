"""Codes that name a script or a region."""

import pytest

from mtadapt import languages
from mtadapt.config.schema.base import parse
from mtadapt.config.schema.corpora import CorpusRecipe
from mtadapt.errors import UserError


@pytest.mark.parametrize(
    ("code", "lang", "difference"),
    [
        ("zh-CN", "zh", None),
        ("cmn_Hans", "zho", None),
        ("zh-TW", "zh", "script"),
        ("zh-CHT", "zh", "script"),
        ("zh", "zh_TW", "script"),
        ("zh-Hant", "zh_TW", None),
        ("zh-HK", "zh_Hant", None),
        ("zh-HK", "zh_TW", "region"),
        ("sr-Latn-RS", "sr", "script"),
        ("sr_RS.UTF-8@latin", "sr_Latn", None),
        ("kor_Hang", "ko", None),
        ("fr-CA", "fr", None),
        ("fr", "fr_CA", None),
        ("fr_XX", "fr_CA", None),
        ("fr-FR", "fr_CA", "region"),
        ("nb-NO", "no", None),
        ("de", "fr", "language"),
        ("", "fr", "language"),
    ],
)
def test_what_keeps_a_code_from_counting_as_a_language(code, lang, difference):
    assert languages.difference(code, lang) == difference
    assert languages.among(code, ["en", lang]) == (None if difference else lang)
    assert bool(languages.language_among(code, ["en", lang])) == (difference != "language")


def test_the_nearest_of_several_varieties_is_taken():
    assert languages.among("fr-CA", ["fr", "fr_CA"]) == "fr_CA"
    assert languages.among("fr", ["fr_CA", "fr"]) == "fr"
    assert languages.among("zh-TW", ["zh_Hans", "zh_Hant"]) == "zh_Hant"


@pytest.mark.parametrize(
    ("langs", "direction", "spelt"),
    [
        (["EN", "fr"], "EN-FR", "en-fr"),
        (["en", "zh_TW"], "en-zh_TW", "en-zh_TW"),
        (["zh-TW", "en"], "zh-TW-en", "zh_TW-en"),
        (["en-US", "sr-latn"], "en-US-sr-Latn", "en_US-sr_Latn"),
        (["zh_CN", "zh_TW"], "zh_CN-zh_TW", "zh_CN-zh_TW"),
    ],
)
def test_a_config_spells_each_code_in_one_way(langs, direction, spelt):
    corpus = parse(CorpusRecipe, {"path": "a.tmx", "langs": langs, "direction": direction})
    assert (corpus.direction, corpus.langs) == (spelt, spelt.split("-"))


@pytest.mark.parametrize(
    "wrong",
    [
        {"langs": ["en-fr"]},
        {"langs": ["en_EN"]},
        {"direction": "en_FR"},
        {"direction": "en-fr-de"},
    ],
)
def test_a_wrong_code_is_refused_with_a_right_one(wrong):
    with pytest.raises(UserError, match="zh_TW"):
        parse(CorpusRecipe, {"path": "a.tmx", "langs": ["en", "fr"], **wrong})
