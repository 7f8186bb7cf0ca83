"""Alignment and the similarity filter, with a real embedding model. The text is model-written."""

import io
import json

import docx
import pytest

from benchmarks.alignment import strict_f1, text_berg
from mtadapt.corpora.cleaning.similarities import read_similarities
from mtadapt.errors import UserError
from projects import OFFLINE, SHARED_DATA, Project, needs_real_corpora, texts

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
EN = [
    "The ferry leaves the harbour at seven in the morning.",
    "Passengers must show a ticket, and dogs have to stay on the upper deck.",
    "This leaflet was printed on recycled paper.",
    "Coffee is served in the lounge.",
    "The shop sells newspapers.",
    "In a storm, the crossing is cancelled.",
]
FR = [
    "Le ferry quitte le port à sept heures du matin.",
    "Les passagers doivent présenter un billet.",
    "Les chiens doivent rester sur le pont supérieur.",
    "Le café est servi au salon et la boutique vend des journaux.",
    "En cas de tempête, la traversée est annulée.",
]
PAIRS = [
    (EN[0], FR[0]),
    (EN[1], f"{FR[1]} {FR[2]}"),
    (f"{EN[3]} {EN[4]}", FR[3]),
    (EN[5], FR[4]),
]
RECIPE = [
    "Faites fondre le beurre dans une casserole.",
    "Ajoutez la farine et remuez pendant deux minutes.",
    "Salez, poivrez et servez chaud.",
]


def lines(sentences):
    return "".join(f"{sentence}\n" for sentence in sentences)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """The tests share it, so that the model is fetched once."""
    project = Project(tmp_path_factory.mktemp("aligning"))
    return project.configure(OFFLINE, sentence_model=MODEL, direction="en-fr")


def aligned(project, name, files, **keys):
    for file, content in files.items():
        project.write(file, content)
    path = next(iter(files)).replace(".en", ".{lang}")
    return project.configure(corpora={name: {"path": path, "align": True, **keys}}).segments(name)


def test_files_give_merged_pairs_and_the_audit_says_what_was_left_out(project):
    files = {"d/ferry.en": lines(EN), "d/ferry.fr": lines(FR)}
    files |= {"d/odd.en": lines(EN), "d/odd.fr": lines(RECIPE)}
    segments = aligned(project, "files", files, path="d/*.{lang}", id_pattern=r"^\w+")
    assert texts(segments) == PAIRS
    assert [(line.document, line.line) for line in segments] == [("ferry", n) for n in (1, 2, 4, 6)]
    links = project.table(project.build("corpora/files/links.tsv"))
    assert [row["link"] for row in links] == ["1-1", "1-2", "1-0", "2-1", "1-1", "unrelated"]
    kinds = {r["link"]: r["count"] for r in project.table(project.build("audit/alignment.tsv"))}
    assert kinds == {"1-0": "1", "1-1": "2", "1-2": "1", "2-1": "1", "unrelated": "1"}
    removed = {r["reason"]: r["text"] for r in project.table(project.build("audit/removed.tsv"))}
    assert EN[2] in removed["unmatched_sentence"] and "odd | " in removed["not_a_translation"]
    assert "do not translate their partners" in project.build("audit.html").read_text()


def test_an_untranslated_copy_gives_no_pair(project):
    files = {
        "c/copy.en": lines(EN),
        "c/copy.fr": lines(EN),
        "c/ok.en": lines(EN),
        "c/ok.fr": lines(FR),
    }
    assert texts(aligned(project, "copies", files, path="c/*.{lang}")) == PAIRS


def test_wrapped_running_text_is_split_first(project):
    wrapped = " ".join(EN).replace("the harbour", "the\nharbour")
    files = {"wrapped.en": wrapped, "wrapped.fr": " ".join(FR)}
    assert texts(aligned(project, "wrapped", files, split=True)) == PAIRS


def test_rows_keep_their_ids_and_sections_in_any_number_of_shards(project):
    rows = [
        {"id": f"n{n}", "en": [*EN[:5], f"CONCLUSION: {EN[5]}"], "fr": " ".join(FR)}
        for n in range(3)
    ]
    rows.append({"id": "alone", "en": EN, "fr": ""})
    columns = {"en": "en", "fr": "fr", "document": "id"}
    segments = aligned(project, "rows", {"r.jsonl": lines(map(json.dumps, rows))}, columns=columns)
    assert [line.document for line in segments] == [f"n{n // 4}" for n in range(12)]
    assert [line.section for line in segments] == ["US", "US", "US", "CON"] * 3
    left_out = project.table(project.build("corpora/rows/left_out.tsv"))[0]
    assert left_out["reason"] == "passage_in_one_language" and "alone" in left_out["text"]
    assert project.configure(resources={"shards": 1}).segments("rows") == segments


def test_bioc_pairs_titles_and_abstracts_apart(project):
    def document(lang, title, sentences):
        passages = (
            f'<passage><infon key="language">{lang}</infon><infon key="section">{kind}</infon>'
            f"<text>{text}</text></passage>"
            for kind, text in (("abstract", " ".join(sentences)), ("title", title))
        )
        return f"<document><id>S1</id>{''.join(passages)}</document>"

    title = ("Travelling by boat", "Voyager en bateau")
    content = (
        f"<collection>{document('EN', title[0], EN)}{document('FR', title[1], FR)}</collection>"
    )
    segments = aligned(project, "bioc", {"b.xml": content}, format="bioc")
    assert texts(segments) == [title, *PAIRS]
    assert [(s.document, s.section) for s in segments] == [("S1", "H1"), *[("S1", "ABS")] * 4]


def test_word_documents_are_aligned_under_their_headings(project):
    def saved(*paragraphs):
        document, buffer = docx.Document(), io.BytesIO()
        for text in paragraphs:
            document.add_paragraph(text, "Normal" if text.endswith(".") else "Heading 1")
        document.save(buffer)
        return buffer.getvalue()

    files = {
        "w.en.docx": saved("Results", " ".join(EN[:5]), "Conclusion", EN[5]),
        "w.fr.docx": saved("Résultats", " ".join(FR[:3]), "", *FR[3:]),
    }
    segments = aligned(project, "word", files)
    assert texts(segments) == [("Results", "Résultats"), *PAIRS]
    assert [line.section for line in segments] == ["RES"] * 4 + ["CON"]


def test_blocks_are_aligned_document_by_document(project):
    files = {"k.en": f"{lines(EN)}\n\n{lines(EN)}", "k.fr": f"{lines(RECIPE)}\n\n{lines(FR)}"}
    assert texts(aligned(project, "blocks", files, format="blocks")) == PAIRS
    project.write("k.fr", lines(FR))
    with pytest.raises(UserError, match=r"k\.en has 2 documents but k\.fr has 1"):
        project.segments("blocks")
    del project.config["corpora"]["blocks"]


def test_a_language_that_the_model_lacks_is_named(project):
    with pytest.raises(UserError, match=f"{MODEL} does not know 'yo'"):
        aligned(project, "yoruba", {"y.en": "Hello.\n", "y.yo": "Ẹ n lẹ.\n"}, langs=["en", "yo"])
    del project.config["corpora"]["yoruba"]


def test_the_filter_drops_a_wrong_pair_and_a_new_threshold_embeds_nothing(project):
    project.write("f.tsv", lines(map("\t".join, [*PAIRS, (EN[2], RECIPE[0])])))
    project.configure(corpora={"plain": {"path": "f.tsv"}, "sifted": {"path": "f.tsv"}})
    project.configure(corpora={"sifted": {"cleaning": {"min_similarity": 0.6}}})
    assert len(project.segments("plain", cleaned=True)) == 5
    assert texts(project.segments("sifted", cleaned=True)) == PAIRS
    assert project.json(project.build("corpora/sifted/cleaning.json"))["removed"]["similarity"] == 1
    before = set(project.folder.glob("results/store/*/*-*"))
    project.configure(corpora={"sifted": {"cleaning": {"min_similarity": 0}}})
    assert len(project.segments("sifted", cleaned=True)) == 5
    (new,) = set(project.folder.glob("results/store/*/*-*")) - before
    assert new.parent.name == "clean"


def test_int8_aligns_and_rates_nearly_as_float32_does(project):
    project.write("q.tsv", lines(map("\t".join, [*PAIRS, (EN[2], RECIPE[0])])))
    project.configure(corpora={"rated": {"path": "q.tsv"}}, resources={"mixed_precision": False})

    def similarities():
        project.configure(corpora={"rated": {"cleaning": {"min_similarity": 0.6}}})
        assert texts(project.segments("rated", cleaned=True)) == PAIRS
        return read_similarities(
            shard.folder for shard in project.plan().corpora.similarities("rated")
        )

    exact = similarities()
    try:
        project.configure(sentence_model_int8=True)
        assert 1e-4 < abs(similarities() - exact).max() < 0.04
        project.configure(corpora={"rated": {"sentence_model_int8": False}})
        assert (similarities() == exact).all()
        assert texts(aligned(project, "quick", {"q.en": lines(EN), "q.fr": lines(FR)})) == PAIRS
    finally:
        del project.config["sentence_model_int8"], project.config["resources"]["mixed_precision"]


@needs_real_corpora
def test_ticos_wrong_range_is_dropped_reported_and_plotted(project):
    tico = {
        "path": f"{SHARED_DATA}/tico19/data/TM/all.en-fr.tmx.zip",
        "leave_out": [[1, 361], [836, 3071]],
        "cleaning": {"min_similarity": 0.6},
    }
    project.config["corpora"] = {"tico": tico}
    whole, kept = project.segments("tico"), set(project.segments("tico", cleaned=True))
    is_kept = [segment in kept for segment in whole]
    assert sum(is_kept[100:-100]) <= 27 and sum(is_kept[:100] + is_kept[-100:]) >= 195
    (found,) = project.table(project.build("audit/misaligned.tsv"))
    assert abs(int(found["first"]) - 462) <= 5 and abs(int(found["last"]) - 735) <= 5
    bins = project.table(project.build("audit/similarity.tsv"))
    assert sum(int(row["pairs"]) for row in bins) == len(whole) == 474
    near = project.table(project.build("audit/borderline.tsv"))
    assert [row["filter"] for row in near] == ["drops"] * 10 + ["keeps"] * 10
    assert project.build("audit.html").read_text().count("<rect") == len(bins)


@needs_real_corpora
def test_text_berg_is_aligned_well_even_by_the_small_model(project):
    corpus, gold = text_berg(SHARED_DATA)
    project.configure(corpora={"berg": corpus})
    assert strict_f1(project.build("corpora/berg/links.tsv"), gold) > 0.85


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"path": "a.{lang}.docx"}, "Add `align: true`"),
        ({"path": "a.{lang}", "split": True}, "Add `align: true`"),
        ({"path": "a.en", "langs": ["en"], "align": True}, "needs two languages"),
        ({"path": "a/*.{lang}", "align": True}, r"2\.en has no counterpart"),
        ({"path": "a/1.{lang}", "align": True, "sentence_model": "a"}, "sentence_model: a has no"),
        ({"path": "a/1.{lang}", "leave_out": [[1, 2]]}, "there is no line 2"),
        ({"path": "a/1.{lang}", "role": "dev", "cleaning": {"min_words": 2}}, "never cleaned"),
    ],
)
def test_what_cannot_be_done_is_refused(tmp_path, keys, message):
    project = Project(tmp_path).configure(OFFLINE, direction="en-fr", corpora={"own": keys})
    for name in ("1.en", "1.fr", "2.en"):
        project.write(f"a/{name}", "Text.\n")
    with pytest.raises(UserError, match=message):
        project.segments("own")
