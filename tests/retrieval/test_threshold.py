"""`min_sim: auto` primes the lines that gain, and none if none clearly does."""

import numpy as np

from mtadapt.retrieval.threshold import DevSet

REFERENCES = [f"la ligne {n} est bien traduite ici" for n in range(100)]
POOR = [f"la ligne {n} est mal traduite" for n in range(100)]
WORSE = ["rien"] * 100
SIMILARITIES = np.linspace(0, 0.99, 100, dtype=np.float32)


def chosen(primed, similarities=SIMILARITIES):
    return DevSet(similarities, primed, POOR, REFERENCES, "fr").choose().chosen


def test_it_primes_from_where_priming_starts_to_gain():
    trial = chosen(WORSE[:60] + REFERENCES[60:])
    assert 0.59 < trial.min_sim <= 0.6 and trial.lines_primed == 40


def test_it_primes_every_line_if_all_gain():
    assert chosen(REFERENCES).lines_primed == 100


def test_it_never_primes_for_a_loss_or_a_gain_that_may_be_chance():
    assert chosen(WORSE).min_sim is None
    assert chosen(POOR[:99] + REFERENCES[99:]).min_sim is None
    assert chosen(REFERENCES, np.full(100, -np.inf, np.float32)).min_sim is None
