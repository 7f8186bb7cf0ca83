"""`min_sim: auto` primes the lines that gain, and none if none clearly does."""

import numpy as np

from mtadapt.metrics.resampling import ratio
from mtadapt.metrics.scores import formula, scored
from mtadapt.retrieval.neighbours import no_hits
from mtadapt.retrieval.threshold import choose
from tiny_pretrained import save_tiny

REFERENCES = [f"la ligne {n} est bien traduite ici" for n in range(100)]
POOR = [f"la ligne {n} est mal traduite" for n in range(100)]
WORSE = ["rien"] * 100
SIMILARITIES = np.linspace(0, 0.99, 100, dtype=np.float32)


def hits_of(*similarities):
    """The nearest neighbours' similarities come first."""
    hits = no_hits(100, len(similarities))
    hits["row"], hits["similarity"] = 0, np.transpose(similarities)
    return hits


def chosen(*primed, hits=None):
    statistics = [scored("bleu", lines, [REFERENCES], "fr").statistics for lines in (POOR, *primed)]
    hits = hits_of(SIMILARITIES) if hits is None else hits
    return choose(hits, np.stack(statistics), formula("bleu", "fr"))[0]


def test_it_primes_from_where_priming_starts_to_gain():
    trial = chosen(WORSE[:60] + REFERENCES[60:])
    assert 0.59 < trial.min_sim <= 0.6 and trial.lines_primed == 40


def test_it_primes_every_line_if_all_gain():
    assert chosen(REFERENCES).lines_primed == 100


def test_it_never_primes_for_a_loss_or_a_gain_that_may_be_chance():
    assert chosen(WORSE).min_sim is None
    assert chosen(POOR[:99] + REFERENCES[99:]).min_sim is None
    assert chosen(REFERENCES, hits=no_hits(100, 1)).min_sim is None


def test_a_threshold_applies_to_every_neighbour():
    hits = hits_of(np.full(100, 0.75), np.full(100, 0.25))
    assert chosen(REFERENCES, WORSE, hits=hits).min_sim == 0.75
    assert chosen(WORSE, REFERENCES, hits=hits).min_sim == 0.25


def test_priming_that_changes_lines_only_at_random_is_seldom_chosen():
    random, hits = np.random.default_rng(0), hits_of(SIMILARITIES)

    def primes(gain):
        scores = random.normal([[30], [30 + gain]], 10, (2, 100))
        statistics = np.stack([scores, np.ones_like(scores)], axis=-1)
        return choose(hits, statistics, ratio)[0].min_sim is not None

    # A gain is one tail of a test at 5%.
    assert np.mean([primes(gain=0) for _ in range(200)]) <= 0.025
    assert np.mean([primes(gain=7) for _ in range(20)]) >= 0.9


def test_the_trials_translate_as_the_threshold_then_does(project):
    save_tiny("marian", project / "model")
    primed = {"from": "stock", "priming": {"retriever": "bm25", "m": 3}, "decode": {"beam": 1}}
    project.tiny(systems={"stock": {"direction": "en-fr", "pretrained": "./model"}, "mine": primed})
    project.write_sample("tune", 2, 3)
    table = project.table(project.build("thresholds/mine.tsv"))
    plan = project.plan()
    spec = plan.evaluations.threshold(plan.trained["mine"]).spec
    outputs = [project.lines(file.path) for file in (*spec.unprimed, *spec.primed)]
    min_sim = float(table[len(table) // 2]["min_sim"])
    similarities = np.load(project.build("neighbours/mine/tune.npy"))["similarity"][:, :3]
    neighbours = (similarities >= np.float32(min_sim)).sum(axis=1)
    project.configure(systems={"mine": {"decode": {"min_sim": min_sim}}})
    translated = project.lines(project.build("translations/mine/tune.txt"))
    assert translated == [outputs[count][line] for line, count in enumerate(neighbours)]
    assert translated != [outputs[3 if count else 0][line] for line, count in enumerate(neighbours)]
