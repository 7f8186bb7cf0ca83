import pytest

from projects import FLOAT32, OFFLINE, SHARED_DATA, Project, needs_real_corpora

pytestmark = needs_real_corpora


@pytest.fixture(scope="module")
def public(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("public"))
    return project.configure(data="public", budget="laptop", mirror=str(SHARED_DATA))


@pytest.mark.parametrize(
    ("name", "lines", "documents"),
    [
        ("medline", 29_693, 5_335),
        ("edp", 1_665, 257),
        ("scielo", 5_996, 940),
        ("cochrane_en", 25_692, 911),
        ("tico19_en_fr", 2_772, 30),
        ("medline20_en2fr", 734, 50),
        ("medline20_fr2en", 580, 50),
    ],
)
def test_corpora_import_whole(public, name, lines, documents):
    segments = public.segments(name)
    assert (len(segments), len({segment.document for segment in segments})) == (lines, documents)


def test_eur_lex_is_tested_on_prose_that_its_memory_lacks(public):
    test = {segment.texts for segment in public.segments("ecb")}
    assert 550 < len(test) < 600
    assert not any("<" in text for pair in test for text in pair)
    assert test & {segment.texts for segment in public.segments("ecb_memory")}
    plan = public.plan()
    system = plan.trained["ecb_primed"]
    memory = plan.retrieval.index(system, system.retrievers.decoding)[-1].spec.corpus
    assert memory is plan.cleaned("ecb_memory")
    assert not test & {segment.texts for segment in public.segments("ecb_memory", cleaned=True)}


def test_every_declared_file_imports(public):
    read = [name for name, corpus in public.plan().catalogue.corpora.items() if corpus.url]
    assert "morfitt" in read
    for name in read:
        assert (
            public.json(public.build(f"corpora/{name}/lines.tsv").with_name("corpus.json"))["lines"]
            > 200
        )


@pytest.mark.parametrize(
    "name", [f"medline{y}_{d}" for y in (18, 19, 20) for d in ("en2fr", "fr2en")]
)
def test_test_sets_equal_the_authors_sentence_level_files(public, name):
    for lang in ("en", "fr"):
        released = SHARED_DATA / "wmt-biomed-en-fr" / "Sentence level test sets" / f"{name}.{lang}"
        imported = public.lines(public.build(f"corpora/{name}/imported.{lang}"))
        assert [line.split() for line in imported] == [
            line.split() for line in public.lines(released)
        ]


def test_the_medline_18_documents_leave_the_training_text(public):
    tests = [s for d in ("en2fr", "fr2en") for s in public.segments(f"medline18_{d}")]
    sentences = {text for segment in tests for text in segment.texts if len(text) > 45}
    whole, cleaned = public.segments("medline"), public.segments("medline", cleaned=True)
    listed = set(
        (SHARED_DATA / "medline-test-pmids" / "blacklist_test_sets.txt").read_text().split()
    )
    leaked = {s.document for s in whole if sentences & set(s.texts)} & listed
    assert len(leaked) >= 75
    assert not listed & {segment.document for segment in cleaned}
    assert not sentences & {text for segment in cleaned for text in segment.texts}
    assert not sentences & {s.texts[0] for s in public.segments("morfitt", cleaned=True)}


@pytest.fixture(scope="module")
def audit(public):
    """Of the Medline training text, and of every dev and test set."""
    corpora = {
        name: corpus.stated()
        for name, corpus in public.plan().catalogue.corpora.items()
        if corpus.url and (corpus.role != "train" or name == "medline")
    }
    project = Project(public.folder).configure(public.config, OFFLINE, corpora=corpora)
    folder = project.build("audit.html").parent
    return {name: project.table(folder / f"{name}.tsv") for name in ("misaligned", "overlap")}


def test_the_audit_finds_the_shifted_lines_of_medline_20_and_few_others(public, audit):
    sets = public.plan().catalogue.evaluation_sets()
    runs = [row for row in audit["misaligned"] if row["corpus"] in sets]
    print(*runs, sep="\n")
    (known,) = (row for row in runs if row["corpus"] == "medline20_en2fr")
    assert abs(int(known["first"]) - 432) <= 2
    assert abs(int(known["last"]) - 453) <= 2
    # Its French side does lack line 291.
    assert {row["corpus"] for row in runs} == {"medline20_en2fr", "newstest2020"}
    assert len(runs) == 2


def test_the_audit_finds_the_medline_18_leak(audit):
    rows = [r for r in audit["overlap"] if r["corpus"] == "medline" and "18_" in r["set"]]
    assert sum(int(row["lines"]) for row in rows) >= 243
    documents = {row["set"]: row["documents"] for row in rows if row["set"].startswith("medline18")}
    assert documents == {"medline18_en2fr": "38", "medline18_fr2en": "40"}


def test_real_headings_survive_the_filters(public):
    whole, cleaned = public.segments("scielo"), public.segments("scielo", cleaned=True)
    headings = [segment for segment in whole if segment.heading]
    assert len(headings) == 1498
    assert [segment for segment in cleaned if segment.heading] == headings


@pytest.mark.parametrize(
    ("name", "lines", "empty"),
    [
        ("biomedical18_de2en", 217, [22, 48]),
        ("biomedical18_zh2en", 212, []),
        ("biomedical19_de2en", 373, []),
        ("biomedical19_zh2en", 243, [209, 210]),
    ],
)
def test_tencents_test_sets_keep_their_lines_through_translation(public, name, lines, empty):
    segments = public.segments(name)
    assert [segment.line for segment in segments if not segment.texts[0]] == empty
    source = name[-5:-3]
    recipe = {
        "direction": f"{source}-en",
        "dev": [name.replace("19", "18")],
        "architecture": "hybrid",
    }
    public.configure(
        FLOAT32,
        corpora={source: {"select": {"from": f"tatoeba_{source}_en", "sample": 300}}},
        systems={
            source: {
                **recipe,
                "train": [source],
                "vocabulary": source,
                "training": {
                    "max_updates": 40,
                    "warmup_updates": 10,
                    "batch_tokens": 200,
                    "select": "loss",
                },
                "decode": {"beam": 1},
            }
        },
        vocabularies={
            source: {"learn_from": [source], "method": "bpe", "joint": False, "size": 300}
        },
    )
    outputs = public.lines(public.build(f"translations/{source}/{name}.txt"))
    assert len(outputs) == len(segments) == lines
    assert not any(outputs[number - 1] for number in empty)


def test_selection_finds_the_medical_pairs_hidden_in_the_pool(public):
    hidden = {s.texts for name in ("nejm_dev", "nejm_test") for s in public.segments(name)}
    assert not any("@-@" in english or " ," in english for _, english in hidden)
    rows = public.table(public.build("corpora/selected_zh_en/scores.tsv"))
    rows.sort(key=lambda row: float(row["score"]))
    is_hidden = [(row["zh"], row["en"]) in hidden for row in rows]
    count = sum(is_hidden)
    chance, recovered = count / len(rows), sum(is_hidden[:count]) / count
    print(
        f"{count:,} of {len(rows):,} are hidden; the {count:,} lowest hold {recovered:.1%} of them"
    )
    assert count > 3500
    assert recovered > 3 * chance


def test_copying_the_source_scores_as_known(public):
    source = public.build("corpora/medline20_en2fr/imported.en")
    public.configure(
        systems={"copy": {"direction": "en-fr", "outputs": {"medline20": str(source)}}}
    )
    assert round(public.json(public.build("scores/copy/medline20.json"))["bleu"], 1) == 4.2
