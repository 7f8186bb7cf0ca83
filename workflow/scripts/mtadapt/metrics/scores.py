"""BLEU and chrF through sacreBLEU. Validation and testing share this one path."""

from collections.abc import Sequence
from typing import Any

from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF

# sacreBLEU's own choices for Japanese and Korean need MeCab, which is not installed.
_TOKENISERS = {"zh": "zh", "ja": "char", "ko": "char"}


def _bleu_metric(lang: str) -> BLEU:
    return BLEU(tokenize=_TOKENISERS.get(lang, "13a"), force=True)


def bleu(outputs: Sequence[str], references: Sequence[str], lang: str) -> float:
    return float(_bleu_metric(lang).corpus_score(outputs, [references]).score)


def tokenised_bleu(outputs: Sequence[str], references: Sequence[str], lang: str) -> dict[str, Any]:
    """As `multi-bleu.perl` scores. Languages that are written with spaces come tokenised."""
    metric = BLEU(tokenize=_TOKENISERS.get(lang, "none"), smooth_method="none", force=True)
    return {
        "tokenised_bleu": metric.corpus_score(outputs, [references]).score,
        "tokenised_signature": str(metric.get_signature()),
    }


def all_scores(outputs: Sequence[str], references: Sequence[str], lang: str) -> dict[str, Any]:
    bleu_metric, chrf_metric = _bleu_metric(lang), CHRF()
    return {
        "bleu": bleu_metric.corpus_score(outputs, [references]).score,
        "chrf": chrf_metric.corpus_score(outputs, [references]).score,
        "signature": str(bleu_metric.get_signature()),
        "chrf_signature": str(chrf_metric.get_signature()),
    }
