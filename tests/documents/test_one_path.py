"""What a table scores is what a user gets, in every way that there is to get it."""

import polib
import pytest
import requests

import mtadapt
from exported_models import serving
from forked import run_mtadapt
from mtadapt.config.schema.decoding import Decoding
from mtadapt.corpora.corpus import Segment
from mtadapt.device import CPU
from mtadapt.documents.corpus_lines import translate_lines
from mtadapt.encoding.tags import Tagging
from mtadapt.translator.description import Description
from mtadapt.translator.opening import open_translator
from mtadapt.translator.searched_datastore import SearchedDatastore
from mtadapt.translator.sentence_translator import SentenceTranslator
from projects import Project
from stand_in_models import stand_in

WITH_CODES = [
    "Cannot open %s for the dog: %d.",
    "See https://example.org/a or {name}.",
    "-S,  --server-response      print server response",
    "Press <b>the dog</b> now.",
]
WITHOUT_CODES = ["A dog ran. Nobody knows why.", "RESULTS: It rained.", "- A dog", "12"]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("one_path")).tiny(
        architectures={"base": {"width": 48, "feed_forward": 48, "decoder_layers": 1}},
        training={"max_updates": 150, "validate_every": 150, "lr": 0.01},
        systems={
            "mine": {
                "priming": {"retriever": "fuzzy", "train_min_sim": 0.3},
                "decode": {"min_sim": 0.6, "glossary": "terms.tsv"},
            }
        },
    )
    project.write("terms.tsv", "dog\tzut\n")
    # A weak model's short answer to a long source would be tried again without its prime.
    first, second, *others = [line for line in project.lines("notes.en") if len(line) < 40][:12]
    near_matches = [f"{first[:-1]} %s.", f"{second[:-1]} dog."]
    in_parts = [" ".join(near_matches), f"-a, --all    {near_matches[1]}"]
    lines = [*near_matches, *in_parts, *WITH_CODES, *WITHOUT_CODES]
    lines += [f"{line[:-1]} now." for line in others]
    project.write("exam.en", "".join(f"{line}\n" for line in lines))
    project.write("exam.fr", "Une référence.\n" * len(lines))
    return project


def test_every_caller_gives_the_translation_that_a_table_scores(built, tmp_path):
    sources, scored = built.lines("exam.en"), built.lines(built.build("translations/mine/exam.txt"))
    rows = built.table(built.build("priming/mine/exam.tsv"))
    assert "yes" in [row["primed"] for row in rows]
    nearness = [float(row["similarity"]) for row in rows[:4]]
    assert nearness[2:] == [max(nearness[:2]), nearness[1]]
    assert scored[2] == " ".join(scored[:2]) and scored[3].endswith(f"    {scored[1]}")
    assert "%s" in scored[0] and "zut" in scored[1].lower() and "%d" in scored[4]
    assert "https://example.org/a" in scored[5] and "  --server-response      " in scored[6]

    run_mtadapt(built, "translate", "mine", "exam.en", "--lines", "-o", "lines.fr")
    assert built.lines("lines.fr") == scored

    catalogue = polib.POFile()
    catalogue.extend(polib.POEntry(msgid=source) for source in sources)
    built.write("exam.po", str(catalogue))
    run_mtadapt(built, "translate", "mine", "exam.po", "-o", "out.po")
    # A message that is left untranslated stays empty, and a program then shows its source.
    assert [entry.msgstr or entry.msgid for entry in polib.pofile(built / "out.po")] == scored

    built.export("mine", tmp_path / "export")
    assert mtadapt.load(tmp_path / "export").translate("\n".join(sources)).split("\n") == scored

    with serving(tmp_path / "export", tmp_path / "log") as address:
        asked = {"q": sources, "source": "en", "target": "fr"}
        answer = requests.post(f"{address}/translate", json=asked, timeout=200)
    assert answer.json()["translatedText"] == scored


def test_each_part_of_a_line_is_primed_by_its_search():
    translator = stand_in(str.upper)
    framing, searched = translator.engine.framing, []

    def prime(text):
        return framing.prime(framing.pairs([Segment((text, text), 0)], Tagging()))

    def search(sentences):
        searched.extend((line.line, sentence.text) for line, sentence in sentences)
        return (prime(f"Like {sentence.text}") for _, sentence in sentences)

    lines = [Segment((text,), n) for n, text in enumerate(["Yes. No.", "Maybe", "-a   All"], 1)]
    model = SentenceTranslator(translator.model._translator, Tagging())
    list(translate_lines(lines, model, [prime("The line")] * 3, search=search))
    assert searched == [(1, "Yes."), (1, "No."), (3, "All")]
    assert translator.engine.prefixes == ["Like Yes.", "Like No.", "The line", "Like All"]


def test_a_sentence_of_a_test_line_never_sees_that_lines_pair(built, tmp_path):
    built.export("mine", tmp_path / "export")
    framing = mtadapt.load(tmp_path / "export").model._translator.framing
    priming = Description.of_export(tmp_path / "export").priming
    datastore = SearchedDatastore(priming, tmp_path / "export", framing, CPU)

    def nearest(hits):
        return next(datastore.nearest(hits[0]))[1]

    query = Segment((built.lines("exam.en")[1],), 0)
    stored = nearest(datastore.hits([query]))
    assert nearest(datastore.hits_in_a_test([query], ["Another line."])) == stored
    assert nearest(datastore.hits_in_a_test([query], [stored])) != stored
    assert nearest(datastore.hits_in_a_test([Segment((stored,), 0)], ["Another line."])) != stored


def test_a_line_without_codes_goes_to_the_model_as_it_would_in_training(built, monkeypatch):
    model = open_translator([built.build("models/mine/bundle.json").parent], Decoding(beam=1))

    def as_trained(lines):
        segments = [Segment((line,), 1) for line in lines]
        translated = translate_lines(
            segments, SentenceTranslator(model, Tagging()), as_trained=True
        )
        return [line.text() for _, line in translated]

    assert "{name}" in as_trained(WITH_CODES)[1]
    monkeypatch.setattr(model.engine, "piece_scores", lambda _: pytest.fail("It was aligned."))
    lines = [*WITHOUT_CODES, "", "The  dog sleeps."]
    assert as_trained(lines) == model.translate(lines, Tagging())
