"""Cleaning, leaks, subwords, sentences and scores in other scripts. The text is model-written."""

import pytest

from mtadapt.corpora.reading.running_text import sentences_of
from mtadapt.corpora.text import fingerprint
from mtadapt.encoding.subwords import bpe
from mtadapt.encoding.subwords.subwords import Subwords
from mtadapt.encoding.words import tokens
from mtadapt.metrics.numbers import agreement
from mtadapt.metrics.scores import bleu, score
from projects import SHARED_DATA, needs_real_corpora

SENTENCES = {
    "fa": "نامه‌ها را می‌نویسم، باشد؟",
    "hi": "मैं पानी पीता हूँ।",
    "th": "วันนี้อากาศดีมากและฉันอยากไปทะเล",
    "km": "ខ្ញុំចូលចិត្តអានសៀវភៅនៅផ្ទះ។",
    "my": "ကျွန်တော်စာအုပ်ဖတ်နေပါတယ်။",
    "si": "ශ්‍රී ලංකාව ලස්සනයි.",
    "am": "ውሃ እጠጣለሁ።",
    "yo": "Ẹ kú àárọ̀ o.",
    "zho": "今天天气很好，我想去海边。",
}


@pytest.mark.parametrize("lang", SENTENCES)
def test_a_sentence_survives_cleaning_and_bpe(project, lang):
    text = SENTENCES[lang]
    project.read({"t.tsv": f"This sentence has just six words\t{text}\n"}, langs=["en", lang])
    assert len(project.segments("text", cleaned=True)) == 1
    bpe.learn([(lang, [text])], 10, 1, project.folder)
    subwords = Subwords(project.folder)
    assert subwords.decode(subwords.encode([text], lang)[0], lang) == text


def test_a_stored_vocabulary_of_cut_words_is_given_cut_words(tmp_path, monkeypatch):
    text = SENTENCES["th"]
    with monkeypatch.context() as first_release:
        first_release.setattr(
            bpe, "tokenise_all", lambda *given: tokens.tokenise_all(*given, False)
        )
        bpe.learn([("th", [text])], 100, 1, tmp_path)
    (ids,) = Subwords(tmp_path).encode([text], "th")
    assert len(ids) == len(tokens.tokenise(text, "th", whole_words=False)) > 1


@pytest.mark.parametrize("pair", [("दिन", "दान"), ("ข้าว", "ข่าว"), ("பல்", "பால்"), ("ọ̀kọ̀", "ọkọ")])
def test_words_that_differ_in_a_vowel_sign_or_a_tone_are_no_leak(pair):
    assert fingerprint(pair[0]) != fingerprint(pair[1])
    assert fingerprint(f"«{pair[0]}»।") == fingerprint(pair[0])


def test_optional_vowel_points_hide_no_leak():
    assert fingerprint("كَتَبَ") == fingerprint("كتب")


@pytest.mark.parametrize(
    ("lang", "sentences"),
    [
        ("ja", ["【注意してください。】", "（雨です。）", "帰ります。"]),
        ("yue", ["你好嗎？", "我好好。"]),
        ("hi", ["वह आया।", "क्या तुम आओगे?", "हाँ।"]),
        ("ar", ["هل وصل؟", "نعم وصل.", "شكرا."]),
        ("swe", ["Han kom t.ex. hem.", "Hon gick."]),
        ("uk", ["Він прийшов.", "Вона пішла."]),
    ],
)
def test_running_text_is_split_in_any_script(lang, sentences):
    assert sentences_of(("" if lang in ("ja", "yue") else " ").join(sentences), lang) == sentences


@pytest.mark.parametrize("lang", ["th", "tha", "km", "my", "zho", "cmn", "yue", "jpn"])
def test_text_without_spaces_is_scored_by_its_characters(lang):
    text = SENTENCES.get(lang.replace("tha", "th"), SENTENCES["zho"])
    assert 60 < bleu([text[1:]], [text], lang) < 100
    assert 0 < score("ter", [text[1:]], [text], lang) < 20


@pytest.mark.parametrize(
    ("source", "output", "kept"),
    [
        ("3.5 and 40", "٣٫٥ و ٤٠", 100),
        ("100,000", "१,००,०००", 100),
        ("on 07 June", "le 7 juin", 100),
        ("0.05", "0.5", 0),
        ("12", "๑๓", 0),
    ],
)
def test_a_number_is_the_same_in_any_digits(source, output, kept):
    assert agreement([source], [output], ["en", "en"])["numbers"].score == kept


@needs_real_corpora
def test_the_language_filter_passes_capitals_and_close_languages_and_no_others(project, caplog):
    rows = [
        (
            "STORE THE PRODUCT IN A DRY AND COOL ROOM",
            "SIMPAN PRODUK INI DI DALAM BILIK YANG KERING",
        ),
        ("The children play in the garden every day.", "Kanak-kanak bermain di taman setiap hari."),
        ("We will send the report to you tomorrow.", "Kami akan menghantar laporan itu esok."),
        ("The train arrives at eight this evening.", "Le train arrive ce soir à huit heures."),
    ]
    content = "".join(f"{en}\t{ms}\n" for en, ms in rows)
    project.read({"t.tsv": content}, langs=["eng", "msa"], cleaning={"language": True})
    project.configure(mirror=str(SHARED_DATA))
    assert [segment.texts for segment in project.segments("text", cleaned=True)] == rows[:3]
    assert "the language filter removed 25%" in caplog.text
