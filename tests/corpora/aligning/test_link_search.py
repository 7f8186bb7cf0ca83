"""The search for links, on made-up embeddings."""

import tempfile
from functools import cache

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from mtadapt.corpora.aligning import aligner
from mtadapt.corpora.aligning.search import Band, Link, best_links
from mtadapt.corpora.aligning.sides import Side, TokenStates
from mtadapt.corpora.embeddings import Embedding, unit

SHAPES = [(1, 1), (1, 2), (3, 1)]


@given(st.integers(1, 40), st.integers(1, 9), st.integers(0, 1000))
def test_the_links_cover_both_sides_and_no_chain_gains_more(rows, columns, seed):
    gains = np.random.default_rng(seed).normal(size=(len(SHAPES), rows + 1, columns + 1))

    @cache
    def best(row, column):
        moves = [(*shape, gains[n, row, column]) for n, shape in enumerate(SHAPES)]
        moves += [(1, 0, 0), (0, 1, 0)]
        possible = [move for move in moves if move[0] <= row and move[1] <= column]
        return max((best(row - m, column - n) + gain for m, n, gain in possible), default=0)

    links = best_links(Band.whole(rows, columns), SHAPES, lambda r, c: gains[:, r][:, :, c])
    assert [n for link in links for n in link.first] == list(range(rows))
    assert [n for link in links for n in link.second] == list(range(columns))
    total = sum(gains[SHAPES.index((len(a), len(b))), a.stop, b.stop] for a, b in links if a and b)
    assert np.isclose(total, best(rows, columns))


def test_a_long_document_is_searched_in_a_band_that_follows_long_omissions(monkeypatch):
    words = np.random.default_rng(0).normal(size=(1500, 4, 256)).astype(np.float32)
    kept = [[*range(300), *range(701, 1500)], list(range(1201))]
    cells = []

    def counting(band, shapes, gains):
        cells.append((band.highs - band.lows).sum())
        return best_links(band, shapes, gains)

    monkeypatch.setattr(aligner, "best_links", counting)
    with tempfile.TemporaryFile() as file:
        states, sides = TokenStates(file), []
        for side_lines in kept:
            start = len(states.starts) - 1
            vectors = states.add(Embedding(unit(words[n].sum(0)), words[n]) for n in side_lines)
            lengths, numbers = np.full(len(side_lines), 50.0), range(start, start + len(side_lines))
            sides.append(Side(vectors, lengths, lengths < 0, states, numbers))
        links = aligner.align(*sides)
    shared = sorted(set(kept[0]) & set(kept[1]))
    places = [[side_lines.index(n) for side_lines in kept] for n in shared]
    assert list(filter(all, links)) == [Link(range(a, a + 1), range(b, b + 1)) for a, b in places]
    assert sum(cells) < len(kept[0]) * len(kept[1]) / 5
