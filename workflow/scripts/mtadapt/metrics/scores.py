"""Scores, intervals and tests through sacreBLEU. Validation and testing share this one path."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sacrebleu.metrics.base import Metric
from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF
from sacrebleu.metrics.ter import TER
from sacrebleu.significance import PairedTest

from mtadapt.languages import characters_per_word, is_chinese, script

_SIGNATURES = {"bleu": "signature", "tokenised_bleu": "tokenised_signature"}
RESAMPLES = 1000
Lines = Sequence[str]


class _CharacterTER(TER):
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
        return TER(normalized=bool(own), asian_support=bool(own))
    if name == "tokenised_bleu":
        return BLEU(tokenize=own or "none", smooth_method="none", force=True)
    return BLEU(tokenize=own or "13a", force=True)


def score(name: str, outputs: Sequence[str], references: Sequence[str], lang: str) -> float:
    return float(_metric(name, lang).corpus_score(outputs, [references]).score)


def bleu(outputs: Sequence[str], references: Sequence[str], lang: str) -> float:
    return score("bleu", outputs, references, lang)


def with_interval(
    name: str, outputs: Sequence[str], references: Sequence[str], lang: str
) -> dict[str, Any]:
    """`_ci` is half the width of the 95% bootstrap interval, and `_mean` the resamples' mean."""
    metric = _metric(name, lang)
    from_statistics = metric._compute_score_from_stats

    # Resamples score in float32, but a zero as a float, and sacreBLEU cannot average the two.
    def as_a_float(stats: Any) -> Any:
        result = from_statistics(stats)
        result.score = float(result.score)
        return result

    metric._compute_score_from_stats = as_a_float  # type: ignore[method-assign]
    result = metric.corpus_score(outputs, [references], n_bootstrap=RESAMPLES)
    return {
        name: result.score,
        f"{name}_mean": float(result._mean),
        f"{name}_ci": float(result._ci),
        _SIGNATURES.get(name, f"{name}_signature"): str(metric.get_signature()),
    }


def paired_p(
    name: str, baseline: Sequence[str], outputs: Sequence[str], references: Sequence[str], lang: str
) -> float:
    """By paired bootstrap resampling."""
    systems = [("baseline", baseline), ("system", outputs)]
    test = PairedTest(systems, {name: _metric(name, lang)}, [references], "bs", RESAMPLES)
    results: Any = test()[1]
    before, after = results["BLEU"]
    # sacreBLEU counts only resamples that differ by more, so it finds a tie highly significant.
    return 1.0 if after.score == before.score else float(after.p_value)


def gain_interval(
    name: str, pairs: Sequence[tuple[Lines, Lines]], references: Lines, lang: str
) -> float:
    """Half the width of the 95% paired bootstrap interval of the mean gain within these pairs."""
    metric, lines = _metric(name, lang), len(references)
    draws = np.random.default_rng(0).multinomial(lines, np.full(lines, 1 / lines), RESAMPLES)

    def resampled(outputs: Lines) -> list[float]:
        statistics = np.array(metric._extract_corpus_statistics(outputs, [references]))
        return [
            metric._compute_score_from_stats(own).score for own in (draws @ statistics).tolist()
        ]

    gains = np.mean([np.subtract(resampled(ours), resampled(theirs)) for theirs, ours in pairs], 0)
    low, high = np.percentile(gains, [2.5, 97.5])
    return float(high - low) / 2
