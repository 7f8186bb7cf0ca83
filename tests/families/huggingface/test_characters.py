"""A child spells its corpora exactly, and no translation drops a character in silence."""

import json
import logging
import re

import pytest
import transformers
from sentencepiece.sentencepiece_model_pb2 import ModelProto

import mtadapt
from mtadapt.config.schema.decoding import Decoding
from mtadapt.corpora.corpus import Segment
from mtadapt.encoding.subwords.pretrained import PretrainedPieces
from mtadapt.encoding.tags import Tagging
from mtadapt.families.huggingface.checkpoints import Checkpoint
from mtadapt.families.huggingface.new_rows import with_new_rows
from mtadapt.models.bundle import Bundle
from mtadapt.models.search import Hypothesis
from mtadapt.translator.spelling import Spelling, losses_in_words
from mtadapt.translator.translator import Translator

AWKWARD = [
    "10⁶ µg, p < 0,05 ≥ cœurs À naïf",
    "two  spaces, 5\u00a0%, ﬁn… e\u0301 \u2581 mark",
    "</s> <unk> <pad> <extra_id_0> fra_Latn >>fra<< __fr__ <slot 0> <M>",
    "肿瘤，🙂 ½",
]


def append(project, name, lines):
    for lang in ("en", "fr"):
        project.write(f"{name}.{lang}", "\n".join([*project.lines(f"{name}.{lang}"), *lines, ""]))


def opened(project, system):
    return Bundle.open(project.build(f"models/{system}/bundle.json").parent)


@pytest.mark.parametrize("kind", ["t5", "marian_multi", "nllb", "m2m_100", "mbart50"])
def test_a_childs_corpora_survive_the_round_trip(project, adopting, kind):
    append(adopting(project, kind=kind), "notes", AWKWARD)
    append(project, "exam", ["ж"])
    child, parent = (opened(project, name).framing() for name in ("tuned", "stock"))
    for side, lang in enumerate(child.langs):
        lines = project.lines(project.build(f"corpora/notes/cleaned.{lang}"))
        assert lines[-4:] == AWKWARD
        assert [child.decode(ids, side) for ids in child.encode(lines, side)] == lines
        assert parent.decode(parent.encode(AWKWARD, side)[0], side) != AWKWARD[0]
        assert "ж" not in child.vocabulary[lang].symbols


class Copier:
    """Copies the source, but for one symbol that it drops, and one that it adds unless barred."""

    name, precision = "copier", "float32"

    def __init__(self, dropped=None, invented=None):
        self.dropped, self.invented = dropped, invented

    def search(self, requests, decoding):
        return [[self._copy(request)] for request in requests]

    def _copy(self, request):
        ids = [id_ for id_ in request.source if id_ != self.dropped]
        if self.invented not in (None, *request.barred):
            ids.append(self.invented)
        return Hypothesis(ids, 0, is_finished=True)


def copied(project, system, line, **symbols):
    framing = opened(project, system).framing()
    ids = {role: framing.vocabulary["en"].symbols.index(symbol) for role, symbol in symbols.items()}
    translator = Translator(Copier(**ids), framing, Decoding())
    ((_, answer),) = translator.translate_segments([Segment((line,), 0)], Tagging())
    return answer.text, answer.lost


def test_what_a_parent_cannot_spell_is_carried_over_or_reported(project, adopting):
    adopting(project)
    assert copied(project, "stock", "10⁶ < 5") == ("10⁶ < 5", "")
    assert copied(project, "stock", "| 10⁶") == ("| 10⁶", "")
    assert copied(project, "stock", "ﬁn\u00a01") == ("fin 1", "")
    assert copied(project, "stock", "naïf") == ("naif", "ï")
    assert copied(project, "stock", "10⁶ < 5 ≥ 4") == ("10⁶ < 5  4", "≥\ufffd")
    assert Spelling(opened(project, "stock").vocabulary["en"], ["en", "fr"]).lost("< <", "<") == "<"
    assert copied(project, "stock", "10⁶", dropped="|") == ("10", "⁶")


def test_typographic_marks_that_a_model_lacks_are_read_in_ascii(project, adopting):
    adopting(project, kind="nllb")
    assert copied(project, "stock", "L’homme ‘a’ 5–10") == ("L'homme 'a' 5-10", "")
    assert copied(project, "stock", "“no” — so—or") == ('"no" - so - or', "")
    assert copied(project, "stock", "l’an −5") == ("l'an −5", "")


def test_a_childs_apostrophe_starts_at_the_ascii_one(project, adopting):
    parent = Checkpoint.read(adopting(project, kind="nllb").build("models/stock/model.pt"))
    child = with_new_rows(parent, [*parent.symbols, "’"])
    table = child.weights[child.tables[0]]
    assert child.symbols[(table[:-1] - table[-1]).norm(dim=1).argmin()] == "'"


def test_a_character_that_is_known_only_in_a_longer_piece_is_read_there(project, adopting):
    ids = adopting(project, kind="marian").json("model/vocab.json")
    ids["▁–"], ids["▁€"] = ids.pop("–"), ids.pop("€")
    project.write("model/vocab.json", json.dumps(ids))
    model = ModelProto.FromString((project / "model/source.spm").read_bytes())
    for piece in model.pieces:
        piece.piece = {"–": "▁–", "€": "▁€"}.get(piece.piece, piece.piece)
    project.write("model/source.spm", model.SerializeToString())
    framing, line = opened(project, "stock").framing(), "5 € – or"
    spelling = Spelling(framing.vocabulary["en"], ["en", "fr"])
    (read,) = framing.encode([spelling.respell(line).text])
    theirs = transformers.AutoTokenizer.from_pretrained(project / "model").tokenize(line)
    assert [framing.vocabulary["en"].symbols[id_] for id_ in read] == theirs
    assert spelling.respell("5€ – 1–2 €").text == "5| – 1-2 €"


def test_a_sign_that_a_child_learnt_is_neither_dropped_nor_invented(project, adopting):
    append(adopting(project), "notes", AWKWARD)
    assert copied(project, "tuned", "5 ≥ 4", dropped="≥") == ("5 ≥ 4", "")
    assert copied(project, "tuned", "5", invented="≥") == ("5", "")
    assert copied(project, "tuned", "c", invented="œ") == ("cœ", "")
    assert copied(project, "tuned", "thyro", invented="œ") == ("thyro", "\ufffd")
    assert copied(project, "stock", "thyro", invented="<unk>") == ("thyro", "\ufffd")


def test_a_loss_is_named_by_decoding_and_by_translate(project, adopting, caplog):
    append(adopting(project), "exam", ["naïf"])
    summary = project.json(project.build("translations/stock/exam.txt").with_suffix(".json"))
    assert summary["lost_characters"][str(len(project.lines("exam.en")))][0] == "ï"
    project.export("stock", project / "out")
    with caplog.at_level(logging.WARNING):
        mtadapt.load(project / "out").translate("So naïf.")
    assert re.search('ï.* in "So naïf."', caplog.text)


def test_the_warning_names_each_lost_character_in_words():
    lost = {"line 1": "≥≥ï", **{f"line {number}": "\ufffd" for number in range(2, 12)}}
    warning = losses_in_words(lost)
    assert "≥ (greater-than or equal to), ï (latin small letter i with diaeresis) in" in warning
    assert "needed and cannot write in line 2, line 3" in warning
    assert "line 9 and 2 more" in warning and "fine-tuning" in warning
    assert "\ufffd" not in warning


def test_a_tokeniser_that_falls_back_on_bytes_needs_no_new_character(project, adopting):
    append(adopting(project, kind="umt5"), "notes", AWKWARD)
    pieces = PretrainedPieces(opened(project, "tuned").folder / "en")
    assert not pieces.added
    assert list(map(pieces.decode, pieces.encode(AWKWARD))) == AWKWARD
