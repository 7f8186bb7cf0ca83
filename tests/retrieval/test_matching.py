"""Fuzzy and BM25 search against independent references."""

from math import log
from random import Random

import numpy as np
import pytest
from rapidfuzz.distance import Levenshtein

from mtadapt.corpora.corpus import Segment
from mtadapt.corpora.selecting import retrieving
from mtadapt.corpora.text import batched, fingerprint, first_fingerprint
from mtadapt.retrieval import matching
from mtadapt.retrieval.matching import Matcher
from mtadapt.retrieval.twins import are_twins, fingerprints_of
from mtadapt.retrieval.word_index import Lines, WordIndex
from mtadapt.words import words_and_numbers


def segments(lines):
    return [Segment((line,), number) for number, line in enumerate(lines)]


def random_lines(seed, count):
    random, words = Random(seed), [f"w{n}" for n in range(60)]
    frequencies = [1 / rank for rank in range(1, 61)]
    return [
        " ".join(random.choices(words, frequencies, k=random.randint(4, 9))) for _ in range(count)
    ]


def nearest(memory, queries, method, k=3, **options):
    index = WordIndex.of(batched(segments(memory), 7))
    return Matcher(index, method).nearest(Lines.of(segments(queries)), k, **options)


def test_fuzzy_finds_the_nearest_by_word_edit_distance():
    memory, queries = random_lines(1, 2000), random_lines(2, 100)
    hits = nearest(memory, queries, "fuzzy")
    table = np.array(
        [[Levenshtein.normalized_similarity(q.split(), m.split()) for m in memory] for q in queries]
    )
    table[table == 1] = 0
    found = np.take_along_axis(table, hits["row"], 1)
    np.testing.assert_allclose(hits["similarity"], found, atol=1e-4)
    has_a_match = table.max(axis=1) >= 0.5
    assert has_a_match.sum() > 50
    assert (found[:, 0] == table.max(axis=1))[has_a_match].mean() >= 0.9


def test_fuzzy_looks_rare_words_up_first(monkeypatch):
    monkeypatch.setattr(matching, "MOST_POSTINGS", 5)
    memory = [f"could not open the file {n}" for n in range(300)] + ["could not open the socket"]
    hits = nearest(memory, ["could not close the socket"], "fuzzy")
    assert hits["row"].tolist() == [[300, -1, -1]]
    assert hits["similarity"][0, 0] == pytest.approx(0.8, abs=1e-4)


def lucene_scores(lines, query):
    """By the formula of Kamphuis et al. (2020), with k1 = 1.5 and b = 0.75."""
    lines = [line.split() for line in lines]
    mean_length = sum(map(len, lines)) / len(lines)
    scores = np.zeros(len(lines))
    for word in query:
        holders = sum(word in line for line in lines)
        rarity = log(1 + (len(lines) - holders + 0.5) / (holders + 0.5))
        for row, line in enumerate(lines):
            times = line.count(word)
            scores[row] += rarity * times / (times + 1.5 * (0.25 + 0.75 * len(line) / mean_length))
    return scores


def test_selection_scores_by_bm25_with_repeated_words_and_empty_lines():
    pool, queries = [*random_lines(1, 300), ""], [f"{line} unseen" for line in random_lines(2, 20)]
    for query, scores in zip(queries, retrieving.scores_of(pool, queries), strict=True):
        np.testing.assert_allclose(scores, lucene_scores(pool, query.split()), rtol=1e-5)


def test_selection_takes_the_best_lines_of_all_the_parts_of_a_pool(monkeypatch):
    monkeypatch.setattr(retrieving, "LINES_INDEXED_AT_ONCE", 2)
    pool = ["the cat", "a kidney", "the tax", "kidney failure", "…"]
    assert retrieving.best_hits(pool, 5, ["kidney failure"], 1) == {3}
    assert retrieving.best_hits(pool, 5, ["kidney failure"], 3) == {1, 3}


def test_neighbours_are_ranked_by_bm25():
    memory, queries = random_lines(1, 300), [f"{line} unseen" for line in random_lines(2, 40)]
    for query, hits in zip(queries, nearest(memory, queries, "bm25"), strict=True):
        scores = lucene_scores(memory, set(query.split()))
        np.testing.assert_allclose(scores[hits["row"]], -np.sort(-scores)[:3], rtol=1e-5)
        ratios = hits["similarity"] / scores[hits["row"]]
        np.testing.assert_allclose(ratios, ratios[0], rtol=1e-4)
        assert 0 < hits["similarity"][0] < 1


@pytest.mark.parametrize("method", ["fuzzy", "bm25"])
def test_a_lines_own_pair_is_barred_when_scoring_and_otherwise_the_best(method):
    memory = ["take 25 mg a day", "TAKE 2,5 mg a day!", "Take 2,5 mg a day.", "other words", ""]
    assert nearest(memory, [memory[2]], method)["row"].tolist() == [[0, -1, -1]]
    (hits,) = nearest(memory, [memory[2]], method, with_twins=True)
    assert hits["row"].tolist() == [2, 1, 0]
    assert hits["similarity"][:2].tolist() == pytest.approx([1, 0.99])


def test_a_stored_index_gives_the_same_hits_and_may_be_empty(tmp_path):
    memory, queries = random_lines(1, 50), [*random_lines(2, 9), "", "* * *"]
    for lines in (memory, []):
        WordIndex.of([segments(lines)]).write(tmp_path)
        matcher = Matcher(WordIndex.open(tmp_path), "fuzzy")
        parts = Lines.of(segments(queries)).batches(4)
        hits = np.vstack([matcher.nearest(part, 3) for part in parts])
        np.testing.assert_array_equal(hits, nearest(lines, queries, "fuzzy"))
        assert (hits["row"][:, 0] >= 0).sum() == (9 if lines else 0)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("L’enfant « prend » 2,5 mg/kg, puis 3.", "l enfant prend 2,5 mg kg puis 3"),
        ("患者有2个。", "患 者 有 2 个"),
        ("यह हिंदी है।", "यह हिंदी है"),
    ],
)
def test_what_counts_as_a_word(text, words):
    assert words_and_numbers(text) == words.split()


def test_punctuation_in_a_number_makes_another_sentence():
    doses = ["25", "2,5", "2-5", "2/5", "2:5", "-25", "< 25", "> 25", "≤ 25", "± 25"]
    assert len({fingerprint(f"Take {dose} mg.") for dose in doses}) == len(doses)


@pytest.mark.parametrize(
    "forms",
    [
        ["Take 2,5 mg.", "take 2 , 5 mg", "TAKE 2.5MG!"],
        ["COVID-19, in 2020", "covid - 19 in 2020.", "Covid 19 (in 2020)"],
        ["p<=0.05 at 2-5", "p ≤ 0,05 at 2 – 5"],
    ],
)
def test_other_punctuation_and_spacing_do_not(forms):
    assert len(set(map(fingerprint, forms))) == 1


def test_an_index_of_the_first_release_still_knows_a_lines_twin():
    stored = np.array([[first_fingerprint("Take 2,5 mg."), 7], [8, 9]], np.uint64)
    (query,) = fingerprints_of(segments(["take 2,5 mg"]))
    assert are_twins(stored, query).tolist() == [True, False]


def test_an_index_has_the_fingerprints_of_the_last_release_so_its_searches_are_reused():
    (row,) = fingerprints_of(segments(["Take 2,5 mg."])).tolist()
    assert row == [3262980083939029669, 0, 72738958714676223, 0]
