"""Sharded search against brute force, and the examples that neighbours make."""

from itertools import pairwise
from types import SimpleNamespace

import numpy as np
import pytest

from mtadapt.corpora.corpus import Segment
from mtadapt.corpora.text import batched
from mtadapt.retrieval import examples, index_shards, neighbours
from mtadapt.retrieval.search import search_shard
from mtadapt.store.files import write_manifest


def write_shard(folder, vectors, segments):
    rows = iter(vectors)
    encoder = SimpleNamespace(embed=lambda sources, _: np.array([next(rows) for _ in sources]))
    framing = SimpleNamespace(encode=lambda lines: lines, source=lambda ids, _: ids)
    batches = map(index_shards.Embedder(encoder, framing, ()).embed, batched(segments, 32))
    content = index_shards.write_index_shard(folder, batches, *vectors.shape)
    write_manifest(folder / "keys.json", content)
    return index_shards.IndexShard(folder)


def sharded(folder, vectors, segments, cuts, queries, k):
    searches = []
    for n, (start, end) in enumerate(pairwise([0, *cuts, len(vectors)])):
        shard = write_shard(folder / f"shard{n}", vectors[start:end], segments[start:end])
        searches.append(folder / f"search{n}")
        found = search_shard(shard, queries, k, False, searches[-1])
        write_manifest(searches[-1] / "search.json", found)
    neighbours.merge(searches, folder)
    return neighbours.load(folder)


def numbered(count, name):
    return [Segment((f"{name} source {n}", f"{name} target {n}"), n) for n in range(count)]


def random_vectors(seed, count, ties):
    random = np.random.default_rng(seed)
    if ties:
        # Eight different vectors, whose products are exact.
        return np.pad(random.choice([-0.5, 0.5], (count, 3)), [(0, 0), (0, 1)], constant_values=0.5)
    vectors = random.normal(size=(count, 16))
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(index_shards, "LINES_AT_ONCE", 32)
    monkeypatch.setattr(neighbours, "QUERIES_AT_ONCE", 13)
    monkeypatch.setattr("mtadapt.retrieval.search.MOST_HITS_AT_ONCE", 1000)


@pytest.mark.parametrize("ties", [False, True])
@pytest.mark.parametrize("cuts", [[], [150], [0, 3, 3, 4, 200, 298], list(range(7, 300, 7))])
def test_sharded_search_equals_brute_force(tmp_path, cuts, ties):
    vectors, wanted = random_vectors(1, 300, ties), random_vectors(2, 70, ties)
    queries = [
        write_shard(tmp_path / f"queries{n}", part, numbered(len(part), "query"))
        for n, part in enumerate(np.split(wanted, [45, 45]))
    ]
    hits = sharded(tmp_path, vectors, numbered(300, "store"), cuts, queries, 10)
    similarities = wanted @ vectors.T
    expected = np.argsort(-similarities, axis=1, kind="stable")[:, :10]
    np.testing.assert_array_equal(hits["row"], expected)
    np.testing.assert_allclose(
        hits["similarity"], np.take_along_axis(similarities, expected, 1), atol=1e-6
    )


def test_no_line_retrieves_itself_a_duplicate_or_a_heading(tmp_path):
    segments = [
        *(Segment((f"Same{'!' * n} source", f"target {n}"), n) for n in range(60)),
        Segment(("Results", "Résultats"), 60, heading=True),
        Segment(("* * *", "* * *"), 61),
        Segment(("another source", "Target 0."), 62),
        Segment(("a far source", "a far target"), 63),
    ]
    vectors = np.array([[1.0, 0]] * 63 + [[0, 1.0]])
    queries = [write_shard(tmp_path / "queries", vectors, segments)]
    rows = sharded(tmp_path, vectors, segments, [], queries, 3)["row"].tolist()
    assert rows[0] == [63, -1, -1]
    assert rows[1:60] == [[62, 63, -1]] * 59
    assert rows[60:] == [[-1, -1, -1], [-1, -1, -1], [1, 2, 3], [0, 1, 2]]


def test_a_threshold_keeps_what_reaches_it():
    hits = np.array([[(5, 0.9), (6, 0.7), (7, -1), (-1, -np.inf)]], neighbours.HIT)
    assert neighbours.rows_from(hits, 0.7).tolist() == [[5, 6, -1, -1]]
    assert neighbours.rows_from(hits, None).tolist() == [[5, 6, 7, -1]]


def test_each_pair_occurs_plain_and_primed():
    table = examples.plain_and_primed(np.array([0, 1, 2]), np.array([[7, 8], [9, -1], [-1, -1]]))
    assert table.tolist() == [[-1, -1, 0], [-1, -1, 1], [-1, -1, 2], [7, 8, 0], [9, -1, 1]]


def test_neighbours_form_a_ring_and_a_lone_one_is_plain():
    found = np.array([[1, 2, 3], [4, 5, -1], [6, -1, -1], [-1, -1, -1]])
    assert examples.rings(found).tolist() == [[3, 1], [1, 2], [2, 3], [5, 4], [4, 5], [-1, 6]]
    assert examples.each_alone(found).tolist() == [[1], [2], [3], [4], [5], [6]]
