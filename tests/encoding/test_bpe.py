"""Moses tokens and byte-pair encoding."""

import io

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from subword_nmt.apply_bpe import BPE

from mtadapt.corpora.text import one_line
from mtadapt.encoding.subwords import bpe
from mtadapt.encoding.subwords.subwords import Subwords
from mtadapt.encoding.symbols import UNK
from mtadapt.encoding.words.tokens import LINES_PER_TASK, tokenise, tokenise_all, tokeniser
from mtadapt.errors import UserError

FRENCH = [f"L'équipe achète {n} obligations || <unk> * <BT> a@@b @@" for n in range(50)]
GERMAN = [f"Das Team kauft {n} Anleihen." for n in range(50)]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bpe")
    bpe.learn([("fr", FRENCH), ("de", GERMAN)], 30, 1, folder)
    return folder


@pytest.fixture(scope="module")
def subwords(folder):
    return Subwords(folder)


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        (
            "fr",
            "Il y a 10\u00a0000 cas, et 1\u202f500 guéris.",
            "Il y a 10 000 cas, et 1 500 guéris.",
        ),
        (
            "fr",
            "Qu’en est-il aujourd'hui\u00a0? Hausse : 3,5 % !",
            "Qu'en est-il aujourd'hui ? Hausse : 3,5 % !",
        ),
        ("fr", "Il dit «\u00a0oui\u00a0» (deux fois).", 'Il dit "oui" (deux fois).'),
        ("fr", "e\u0301te\u0301, su\u00adper", "été, super"),
        ("de", "„Wie geht's?“, fragt sie um 10:30 Uhr.", '"Wie geht\'s?", fragt sie um 10:30 Uhr.'),
        ("de", "Am 3. Mai: 1.200,50 Euro für 80 km/h, 20 m² und 10⁶ µg bei AT&T.", None),
        ("zh", "2011年国际肺癌研究协会（Lung Cancer, IASLC）发表了“共识”。", None),
        ("zh", "Sjögren综合征患者服用3.5 µg/kg，COVID-19的风险降低20%。", None),
        ("zh", "肿瘤\u3000细胞 减\u200b灭术", "肿瘤细胞减灭术"),
    ],
)
def test_text_is_normalised_and_comes_back_detokenised(subwords, lang, text, expected):
    assert subwords.decode(subwords.encode([text], lang)[0], lang) == (expected or text)


@given(st.text(st.characters(exclude_categories=["Cs"])), st.sampled_from(["fr", "de", "zh"]))
@example("<BT> <slot 95> <unk> </s> <0x41> a@@ b || * </w> a</w>b", "de")
@example("a/b//c / d:e&f_ _ a'b'c DOTMULTI ... a/DOTMULTI", "de")
def test_any_tokens_survive_the_pieces_and_never_act_as_a_separator(subwords, text, lang):
    line = one_line(text)
    (ids,) = subwords.encode([line], lang)
    assert all(UNK < id_ < subwords.pieces for id_ in ids)
    assert subwords.decode(ids, lang) == tokeniser(lang).detokenise(tokenise(line, lang))


def test_the_pieces_are_those_of_subword_nmt(folder, subwords):
    reference = BPE(io.StringIO((folder / "bpe.codes").read_text()))
    assert len(reference.bpe_codes) == 30
    pieces = [subwords.symbols[id_] for id_ in subwords.encode([GERMAN[7]], "de")[0]]
    assert pieces == reference.segment("Das Team kauft 7 Anleihen .").split()


def test_several_processes_tokenise_as_one_does():
    lines = [f"L'an {n}, dit-on." for n in range(2 * LINES_PER_TASK + 1)]
    assert tokenise_all(lines, "fr", 2) == [
        ["L'", "an", str(n), ",", "dit-on", "."] for n in range(len(lines))
    ]


def test_chinese_is_cut_into_words():
    assert tokenise("患者接受了COVID-19治疗。", "zh") == [
        "患者",
        "接受",
        "了",
        "COVID-19",
        "治疗",
        "。",
    ]


def test_text_without_words_is_refused(tmp_path):
    with pytest.raises(UserError, match="no word"):
        bpe.learn([("fr", ["a b c"])], 10, 1, tmp_path)
