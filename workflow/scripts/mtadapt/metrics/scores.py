"""Scores, intervals and tests through sacreBLEU. Validation and testing share this one path."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein
from sacrebleu.metrics.base import Metric
from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF
from sacrebleu.metrics.ter import TER

from mtadapt.languages import characters_per_word, is_chinese, script

_SIGNATURES = {"bleu": "signature", "tokenised_bleu": "tokenised_signature"}
RESAMPLES = 1000
SACREBLEU_SEED = 12345
LINES_AT_ONCE = 500
MOST_WORDS_TO_SHIFT = 250
Lines = Sequence[str]


class _BoundedTER(TER):
    """The search for shifts takes half a minute on 1,000 words, so long lines get none."""

    def _compute_segment_statistics(self, hypothesis: str, ref_kwargs: dict[str, Any]) -> list[Any]:
        words, (reference,) = hypothesis.split(), ref_kwargs["ref_words"]
        if max(len(words), len(reference)) > MOST_WORDS_TO_SHIFT:
            return [Levenshtein.distance(words, reference), len(reference)]
        return list(super()._compute_segment_statistics(hypothesis, ref_kwargs))


class _CharacterTER(_BoundedTER):
    """sacreBLEU's own support for Asian languages stops at Chinese and Japanese."""

    def _preprocess_segment(self, sent: str) -> str:
        return super()._preprocess_segment(" ".join(sent))


def _own_tokeniser(lang: str) -> str | None:
    """sacreBLEU's choices for Japanese and Korean need MeCab, which is not installed."""
    if is_chinese(lang):
        return "zh"
    return "char" if characters_per_word(lang) or script(lang) == "Kore" else None


def _metric(name: str, lang: str) -> Metric:
    """`tokenised_bleu` is as in `multi-bleu.perl`: languages with spaces come tokenised."""
    if name == "chrf":
        return CHRF()
    own = _own_tokeniser(lang)
    if name == "ter" and own == "char" and script(lang) not in ("Jpan", "Kore"):
        return _CharacterTER()
    if name == "ter":
        return _BoundedTER(normalized=bool(own), asian_support=bool(own))
    if name == "tokenised_bleu":
        return BLEU(tokenize=own or "none", smooth_method="none", force=True)
    return BLEU(tokenize=own or "13a", force=True)


def _statistics(metric: Metric, outputs: Lines, references: Lines) -> list[list[float]]:
    """Of each line. A few at a time, as sacreBLEU holds the n-grams of all that it is given."""
    metric._check_corpus_score_args(outputs, [references])
    batches = (slice(n, n + LINES_AT_ONCE) for n in range(0, len(outputs), LINES_AT_ONCE))
    return [
        line
        for batch in batches
        for line in metric._extract_corpus_statistics(outputs[batch], [references[batch]])
    ]


def _resampled(metric: Metric, statistics: list[list[float]]) -> Iterator[Any]:
    """sacreBLEU's own resamples, one at a time. It would hold them all."""
    random, lines = np.random.default_rng(SACREBLEU_SEED), np.array(statistics, dtype="float32")
    for _ in range(RESAMPLES):
        drawn = lines[random.choice(len(lines), len(lines))]
        result = metric._compute_score_from_stats(drawn.sum(0))
        # A zero is a float and other scores are float32, and sacreBLEU cannot average the two.
        result.score = float(result.score)
        yield result


def score(name: str, outputs: Lines, references: Lines, lang: str) -> float:
    metric = _metric(name, lang)
    return float(metric._aggregate_and_compute(_statistics(metric, outputs, references)).score)


def bleu(outputs: Lines, references: Lines, lang: str) -> float:
    return score("bleu", outputs, references, lang)


def with_interval(name: str, outputs: Lines, references: Lines, lang: str) -> dict[str, Any]:
    """`_ci` is half the width of the 95% bootstrap interval, and `_mean` the resamples' mean."""
    metric = _metric(name, lang)
    statistics = _statistics(metric, outputs, references)
    result = metric._aggregate_and_compute(statistics)
    result.estimate_ci(list(_resampled(metric, statistics)))
    vars(metric).update(n_bootstrap=RESAMPLES, seed=str(SACREBLEU_SEED))
    return {
        name: float(result.score),
        f"{name}_mean": float(result._mean),
        f"{name}_ci": float(result._ci),
        _SIGNATURES.get(name, f"{name}_signature"): str(metric.get_signature()),
    }


def paired_p(name: str, baseline: Lines, outputs: Lines, references: Lines, lang: str) -> float:
    """By paired bootstrap resampling, as `sacrebleu --paired-bs`."""
    metric = _metric(name, lang)
    both = [_statistics(metric, lines, references) for lines in (baseline, outputs)]
    before, after = (metric._aggregate_and_compute(own).score for own in both)
    # sacreBLEU counts only resamples that differ by more, so it finds a tie highly significant.
    if after == before:
        return 1.0
    theirs, ours = ([result.score for result in _resampled(metric, own)] for own in both)
    differences = np.abs(np.subtract(ours, theirs))
    larger = np.sum(differences - differences.mean() > abs(after - before))
    return float(larger + 1) / (RESAMPLES + 1)


def gain_interval(
    name: str, pairs: Sequence[tuple[Lines, Lines]], references: Lines, lang: str
) -> float:
    """Half the width of the 95% paired bootstrap interval of the mean gain within these pairs."""
    metric, lines = _metric(name, lang), len(references)

    def resampled(outputs: Lines) -> NDArray[np.float64]:
        statistics = np.array(_statistics(metric, outputs, references))
        random, chances = np.random.default_rng(0), np.full(lines, 1 / lines)
        totals = (random.multinomial(lines, chances) @ statistics for _ in range(RESAMPLES))
        return np.array([metric._compute_score_from_stats(own.tolist()).score for own in totals])

    gains = np.mean([resampled(ours) - resampled(theirs) for theirs, ours in pairs], 0)
    low, high = np.percentile(gains, [2.5, 97.5])
    return float(high - low) / 2
