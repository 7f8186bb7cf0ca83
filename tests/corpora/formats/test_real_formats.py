"""The real files that `data: public` does not declare, with the counts of their README."""

from collections import Counter

import pytest

from projects import OFFLINE, SHARED_DATA, needs_real_corpora

pytestmark = needs_real_corpora

LISN = "wmt-biomed-en-fr"
BLOCKS = {"format": "blocks"}
SGML = "sgml-en-de/leaderboard/testdata"


def under(value):
    if isinstance(value, dict):
        return {key: under(path) for key, path in value.items()}
    return str(SHARED_DATA / value)


def read(project, path, langs, **keys):
    corpus = {"path": under(path), "langs": langs.split(), **keys}
    segments = project.configure(OFFLINE, corpora={"text": corpus}).segments("text")
    imported = project.build("corpora/text/left_out.tsv").with_name("corpus.json")
    return segments, project.json(imported)


@pytest.mark.parametrize(
    ("path", "langs", "keys", "lines", "documents"),
    [
        (f"{LISN}/Document level test sets/edp17_en2fr_d1.{{lang}}", "en fr", BLOCKS, 974, None),
        (f"{LISN}/Document level test sets/edp17_fr2en_d1.{{lang}}", "fr en", BLOCKS, 887, None),
        (f"{LISN}/Train data with section tags/edp_d1.{{lang}}", "en fr", BLOCKS, 3302, 512),
        ("multi30k/data/task1/raw/val.{lang}.gz", "de fr", {}, 1014, None),
        ("wmt21-news/xml/*.de-fr.all.xml", "de fr", {"format": "wmt_xml"}, 1000, 61),
        ("sgml-de-fr/testdata/*.sgm", "de", {}, 1701, 1),
        (f"{SGML}/newstest2019-ende-???.{{lang}}.sgm", "en de", {}, 75, 5),
        (f"{SGML}/*msft*.sgm", "de", {}, 75, 5),
        ("opus-ecb-head/**/dummy_data.zip", "de fr", {}, 5, None),
        ("pubmed-xml/**/*.xml", "en", {"format": "pubmed"}, None, 6),
        (
            "10kgnad/test.csv",
            "de",
            {"delimiter": ";", "quote": "'", "columns": {"de": 2}, "where": {1: "Wirtschaft"}},
            141,
            None,
        ),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_files_import_whole(project, path, langs, keys, lines, documents):
    segments, manifest = read(project, path, langs, **keys)
    assert lines in (None, manifest["lines"])
    assert documents in (None, len({segment.document for segment in segments}))


def test_pubmedqa_keeps_its_labels(project):
    passages = [{"text": "CONTEXTS", "headings": "LABELS"}, {"text": "LONG_ANSWER"}]
    segments, _ = read(project, "pubmedqa/data/ori_pqal.json", "en", passages=passages)
    assert len({segment.document for segment in segments}) == 1000
    labels = Counter(segment.texts[0] for segment in segments if segment.heading)
    records = project.json(SHARED_DATA / "pubmedqa/data/ori_pqal.json").values()
    given = Counter(label for record in records for label in record["LABELS"])
    assert given.total() == 3358
    assert labels >= given, "headings inside the running text come on top"
    assert (labels["RESULTS"], labels["METHODS"]) == (938, 634)


def test_scielos_bioc_file_gives_its_safe_pairs_and_reports_the_rest(project):
    path = "scielo-bioc/parallel/fr-en-training-health.xml.gz"
    for lang, sentences in (("en", 9393), ("fr", 9501)):
        segments, _ = read(project, path, lang, format="bioc")
        assert (len(segments), len({s.document for s in segments})) == (sentences, 1135)
    segments, manifest = read(project, path, "en fr", format="bioc")
    assert manifest["left_out"]["passage_with_unequal_sentence_counts"] == 74
    assert len(segments) == 8259
    # This article's two abstracts are about different things.
    assert not any("(PNAE) is a Food" in segment.texts[0] for segment in segments)


@pytest.mark.parametrize(
    ("year", "ids", "alignment", "statuses"),
    [
        (19, "mapdocs_pt_en.txt", "align_validation_pt_en.txt", [833, 107, 77, 31, 7]),
        (20, "pten_mapping.txt", "pt-en_align_validation.tsv", [799, 97, 66, 37, 20]),
    ],
)
def test_each_years_biomedical_files(project, year, ids, alignment, statuses):
    folder = f"wmt-biomed-raw-pt-en/wmt{year}biomedical"
    keys = {
        key: str(next((SHARED_DATA / folder).rglob(name)))
        for key, name in (("ids", ids), ("alignment", alignment))
    }
    counts = Counter()
    for direction in ("en2pt", "pt2en"):
        path, langs = f"{folder}/**/medline_{direction}_{{lang}}.txt", direction.replace("2", " ")
        _, manifest = read(project, path, langs, format="wmt_biomedical", **keys)
        counts.update({"ok": manifest["lines"], **manifest["left_out"]})
    assert [count for _, count in counts.most_common()] == statuses
