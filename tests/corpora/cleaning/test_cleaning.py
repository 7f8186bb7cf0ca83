from collections import Counter

from mtadapt.corpora.corpus import Corpus
from mtadapt.corpora.selecting.retrieving import best_hits
from mtadapt.corpora.selecting.selection import gather
from projects import OFFLINE

COLUMNS = {"en": 1, "fr": 2, "document": 3}


def add_corpus(project, name, rows, **keys):
    project.write(f"{name}.tsv", "".join("\t".join(row) + "\n" for row in rows))
    corpus = {"path": f"{name}.tsv", "langs": ["en", "fr"], "columns": COLUMNS, **keys}
    project.configure(OFFLINE, corpora={name: corpus})


def removed(project, name):
    counts = project.json(project.build(f"corpora/{name}/cleaning.json"))["removed"]
    return {reason: count for reason, count in counts.items() if count}


def test_each_filter_counts_what_it_removes(project):
    project.write("ids.txt", "listed\r\n")
    add_corpus(
        project,
        "exam",
        [("A secret line.", "Un secret.", "d9")],
        role="test",
        protected_ids="ids.txt",
    )
    add_corpus(project, "open", [("Kept.", "Gardé.", "d1")], role="test", protect=False)
    rows = [
        ("Kept.", "Gardé.", "d1"),
        ("Kept.", "Gardé.", "d2"),
        ("", "Vide.", "d2"),
        ("word " * 151, "mot " * 151, "d2"),
        ("One two three four.", "=1+1", "d2"),
        ("a SECRET line", "Autre chose.", "d2"),
        ("Something else.", "Un secret !", "d2"),
        ("Another sentence.", "Une autre phrase.", "d9"),
        ("Yet another.", "Encore une.", "listed"),
    ]
    add_corpus(project, "text", rows)
    assert [segment.line for segment in project.segments("text", cleaned=True)] == [1]
    assert removed(project, "text") == {
        "duplicate": 1,
        "empty": 1,
        "length": 1,
        "ratio": 1,
        "protected_sentence": 2,
        "protected_document": 2,
    }
    examples = project.table(project.build("corpora/text/removed.tsv"))
    assert [(row["line"], row["fr"]) for row in examples if row["reason"] == "ratio"] == [
        ("5", "'=1+1")
    ]


def test_the_demo_noise_and_leak_are_caught_and_headings_survive(project):
    project.configure(data="demo")
    whole, cleaned = project.segments("medline"), project.segments("medline", cleaned=True)
    reasons = removed(project, "medline")
    assert all(reasons[r] > 5 for r in ("duplicate", "language", "length", "ratio"))
    leaked = {s.document for s in whole} & {s.document for s in project.segments("medline18_en2fr")}
    assert len(leaked) == 3
    assert not leaked & {segment.document for segment in cleaned}
    headings = [s for s in whole if s.heading and s.document not in leaked]
    assert [segment for segment in cleaned if segment.heading] == headings
    assert "language" not in removed(project, "cochrane")


def test_a_corpus_that_cleaning_empties_is_named(project, caplog):
    add_corpus(project, "exam", [("Same.", "Pareil.", "")], role="test")
    add_corpus(project, "text", [("Same.", "Pareil.", "")])
    assert project.segments("text", cleaned=True) == []
    assert "nothing of corpus 'text' (removed: protected_sentence 1" in caplog.text


def test_shares_split_a_corpus_by_document(project):
    add_corpus(project, "text", [(f"en {n}", f"fr {n}", f"d{n // 3}") for n in range(90)])
    shares = {"low": [0, 0.5], "high": [0.5, 1]}
    project.configure(
        corpora={n: {"select": {"from": "text", "share": s}} for n, s in shares.items()}
    )
    low, high = (Counter(s.document for s in project.segments(name)) for name in shares)
    assert low and high and len(low) + len(high) == 30
    assert set((low + high).values()) == {3}


def test_monolingual_text_is_gathered_once(project):
    add_corpus(project, "known", [("x", "Déjà traduit.", "")])
    add_corpus(project, "first", [("x", "Un.", "a"), ("x", "Déjà traduit.", "a")])
    add_corpus(project, "second", [("x", "Un, revu.", "a"), ("x", "un", "b"), ("x", "Deux.", "b")])
    known, *corpora = (
        Corpus(project.build(f"corpora/{name}/lines.tsv").parent)
        for name in ("known", "first", "second")
    )
    left_out = Counter()
    assert [s.texts for s in gather(corpora, "fr", [known], left_out)] == [("Un.",), ("Deux.",)]
    assert left_out == {"in_parallel_text": 1, "duplicate_document": 1, "duplicate": 1}


def test_bm25_keeps_the_best_hits_that_share_a_word():
    pool = [
        "The cat sat.",
        "Kidney failure is rare.",
        "The tax rose.",
        "A kidney was donated.",
        "Hm.",
    ]
    assert best_hits(pool, 5, ["Acute KIDNEY failure"], 1) == {1}
    assert best_hits(pool, 5, ["Acute KIDNEY failure", "zebra", "…"], 4) == {1, 3}


def test_a_glossary_has_no_ratio_filter_unless_one_is_asked_for(project):
    terms = {"en": "WHO", "fr": "Organisation mondiale de la santé"}
    sides = (
        f'<langSet xml:lang="{k}"><tig><term>{v}</term></tig></langSet>' for k, v in terms.items()
    )
    entry = f"<termEntry>{''.join(sides)}</termEntry>"
    project.read({"terms.tbx": f"<martif><text><body>{entry}</body></text></martif>"})
    assert removed(project, "text") == {}
    assert removed(project.configure(cleaning={"max_ratio": 3}), "text") == {"ratio": 1}
