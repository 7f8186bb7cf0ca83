from random import Random

import pytest

from mtadapt.corpora.auditing.misalignment import shifted_runs
from projects import OFFLINE, Project, synthetic

SECRET = ("<script>alert(1)</script> is a secret.", "=Voici un secret.")
KEYS = {"langs": ["en", "fr"], "columns": {"en": 1, "fr": 2, "document": 3}}


@pytest.fixture(scope="module")
def audited(tmp_path_factory):
    """One test sentence, and one test document, leak into a corpus on each route."""
    project = Project(tmp_path_factory.mktemp("audit")).tiny()
    corpora = {}
    for name in ("exam", "pairs", "mono", "pool", "memory"):
        rows = [(*SECRET, "d1" if name == "exam" else ""), (f"Of {name}.", f"De {name}.", "d1")]
        rows += [(f"Kept in {name}.", f"Gardé dans {name}.", name)]
        project.write(f"{name}.tsv", "".join("\t".join(row) + "\n" for row in rows))
        corpora[name] = {"path": f"{name}.tsv", **KEYS}
    project.write("open.tsv", "Kept in pairs.\tAutre chose.\td7\n")
    project.write("odd.en", "Oddities\nSome text.\n")
    project.configure(
        corpora={
            **corpora,
            "open": {"path": "open.tsv", "role": "test", "protect": False, **KEYS},
            "odd": {"path": "odd.en", "langs": ["en"], "format": "blocks"},
            "found": {"retrieve": {"from": ["pool"], "queries": ["pairs"], "lang": "en"}},
            "back": {"translate": {"from": ["mono"], "with": "reverse"}},
        },
        systems={
            "reverse": {"direction": "fr-en", "train": ["notes"], "dev": ["tune"]},
            "mine": {"train": ["notes", "pairs", "found", "back"]},
            "primed": {"like": "reverse", "priming": {"encoder": "reverse", "store": ["memory"]}},
        },
    )
    project.make("results/audit.html")
    return project


def test_the_audit_trains_nothing_and_alters_no_test_set(audited):
    assert not list(audited.folder.glob("results/store/train/*"))
    (exam,) = (r for r in audited.table("results/audit/corpora.tsv") if r["corpus"] == "exam")
    assert (exam["lines"], exam["documents"], exam["removed"]) == ("3", "2", "")


@pytest.mark.parametrize(
    ("corpus", "route"),
    [("pairs", "parallel"), ("mono", "monolingual"), ("pool", "retrieval"), ("memory", "store")],
)
def test_overlap_is_found_on_every_route(audited, corpus, route):
    rows = audited.table("results/audit/overlap.tsv")
    (row,) = (r for r in rows if (r["corpus"], r["set"]) == (corpus, "exam"))
    assert route in row["routes"]
    counts = ["lines", "documents", "lines_after_cleaning", "documents_after_cleaning"]
    assert [row[column] for column in counts] == ["1", "1", "0", "0"]


def test_the_page_leads_with_what_cleaning_leaves(audited):
    page = (audited / "results/audit.html").read_text()
    lead = page[: page.index("Cleaning removed")]
    assert "Kept in pairs." in lead
    assert "secret" not in lead


def test_removals_and_unknown_headings_are_listed(audited):
    removed = [r for r in audited.table("results/audit/removed.tsv") if r["corpus"] == "pairs"]
    assert [(row["reason"], row["count"], row["line"]) for row in removed] == [
        ("protected_document", "1", "2"),
        ("protected_sentence", "1", "1"),
    ]
    assert [row["heading"] for row in audited.table("results/audit/headings.tsv")] == ["Oddities"]
    lengths = [r for r in audited.table("results/audit/lengths.tsv") if r["corpus"] == "odd"]
    assert [(row["words"], row["longest"]) for row in lengths] == [("3", "2")]


def test_corpus_text_stays_text(audited):
    page = (audited / "results/audit.html").read_text()
    assert "&lt;script&gt;alert(1)" in page
    assert "<script>alert" not in page
    rows = audited.table("results/audit/removed.tsv")
    assert "'=Voici un secret." in [row["text"] for row in rows]


@pytest.mark.parametrize("shift", [0, 1, -1, 2])
def test_a_shifted_run_is_found_where_it_is(shift):
    random = Random(shift)
    lengths = [random.randint(20, 300) for _ in range(600)]
    first = ["a" * length for length in lengths]
    second = ["b" * round(length * random.gauss(1.2, 0.1)) for length in lengths]
    second[300 + shift : 340 + shift] = second[300:340]
    runs = shifted_runs(first, second)
    assert [run.shift for run in runs] == ([shift] if shift else [])
    assert all(abs(run.first - 300) <= 3 and abs(run.last - 339) <= 3 for run in runs)


def test_a_run_covers_the_wrong_pairs_around_its_shift():
    random = Random(0)
    lengths = [random.randint(20, 300) for _ in range(600)]
    first = ["a" * length for length in lengths]
    second = ["b" * round(length * random.gauss(1.2, 0.1)) for length in lengths]
    second[200:300] = second[207:237] + second[231:271] + second[279:309]
    (run,) = shifted_runs(first, second)
    assert abs(run.first - 200) <= 3 and abs(run.last - 299) <= 3


def test_lisns_first_tables_count_the_bound_corpora(project):
    project.configure(corpora={"edp": synthetic("medical", 3, 5)}, headings={"Take-away": "CON"})
    table1, table2, table3, table4 = (
        {row["id"]: row for row in project.table(project.build(f"tables/table{n}.tsv"))}
        for n in (1, 2, 3, 4)
    )
    edp = project.segments("edp")
    assert table1["Edp"]["Sentences"] == table3["Edp"]["Lines"] == str(len(edp))
    assert table1["Edp"]["French"] == str(sum(len(segment.texts[1].split()) for segment in edp))
    assert table1["Ufal"]["Sentences"] == "not supplied"
    assert table2["Conclusion"]["English"].endswith("; Take-away")
    assert table4["medline20"]["fr-en"] == str(len(project.segments("medline20_fr2en")))


def test_a_leak_opens_the_page_before_any_system_is_defined(project):
    for name in ("notes", "exam"):
        project.write_sample(name, 1, 2)
    exam = {"path": "exam.{lang}", "role": "test", "protect": False}
    project.configure(
        OFFLINE, direction="en-fr", corpora={"notes": {"path": "notes.{lang}"}, "exam": exam}
    )
    opening = project.build("audit.html").read_text().partition("look misaligned")[0]
    assert "<b>notes</b> still holds" in opening and "<b>exam</b>" in opening
