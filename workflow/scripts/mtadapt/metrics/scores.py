"""Scores through sacreBLEU. Validation and testing share this one path."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from rapidfuzz.distance import Levenshtein
from sacrebleu.metrics.base import Metric
from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF
from sacrebleu.metrics.lib_ter import translation_edit_rate
from sacrebleu.metrics.ter import TER

from mtadapt.languages import characters_per_word, is_chinese, script
from mtadapt.metrics import BY_SACREBLEU
from mtadapt.metrics.resampling import RESAMPLES, SACREBLEU_SEED, Formula, Scored, ratio
from mtadapt.metrics.typography import alike_name

_SIGNATURES = {"bleu": "signature", "tokenised_bleu": "tokenised_signature"}
MOST_WORDS_TO_SHIFT = 250
_STATISTICS = "lines.npz"
_METRIC_OF = {name: metric for metric in BY_SACREBLEU for name in (metric, alike_name(metric))}

Lines = Sequence[str]


def _special_tokeniser(lang: str) -> str | None:
    """sacreBLEU's choices for Japanese and Korean need MeCab, which is not installed."""
    if is_chinese(lang):
        return "zh"
    return "char" if characters_per_word(lang) or script(lang) == "Kore" else None


def _metric(name: str, lang: str) -> Metric:
    """`tokenised_bleu` is as in `multi-bleu.perl`: languages with spaces come tokenised."""
    if name == "chrf":
        return CHRF()
    special = _special_tokeniser(lang)
    if name == "ter":
        is_asian = bool(special) and not _has_character_ter(lang)
        return TER(normalized=is_asian, asian_support=is_asian)
    if name == "tokenised_bleu":
        return BLEU(tokenize=special or "none", smooth_method="none", force=True)
    return BLEU(tokenize=special or "13a", force=True)


def _has_character_ter(lang: str) -> bool:
    """sacreBLEU's own support for Asian languages stops at Chinese and Japanese."""
    return _special_tokeniser(lang) == "char" and script(lang) not in ("Jpan", "Kore")


def scored(name: str, outputs: Lines, references: Sequence[Lines], lang: str) -> Scored:
    """Score each line. Of the `references`, all but the first may have gaps."""
    metric = _metric(name, lang)
    statistics = []
    for output, first, *further in zip(outputs, *references, strict=True):
        present = [first, *filter(None, further)]
        if isinstance(metric, TER):
            statistics.append(_edits_and_length(metric, [output, *present], lang))
        else:
            # No public method gives chrF's counts.
            statistics += metric._extract_corpus_statistics([output], [[r] for r in present])
    return Scored(statistics, formula(name, lang))


def _edits_and_length(metric: TER, texts: list[str], lang: str) -> list[float]:
    """`texts` are an output and its references."""
    if _has_character_ter(lang):
        texts = [" ".join(text) for text in texts]
    output, *references = (metric.tokenizer(text.rstrip()) for text in texts)
    # sacreBLEU tokenises a reference twice.
    words, wanted = output.split(), [metric.tokenizer(text).split() for text in references]
    # The search for shifts takes half a minute on 1,000 words, so long lines get none.
    if max(map(len, [words, *wanted])) > MOST_WORDS_TO_SHIFT:
        edits = min(Levenshtein.distance(words, reference) for reference in wanted)
    else:
        edits = min(translation_edit_rate(words, reference)[0] for reference in wanted)
    return [edits, sum(map(len, wanted)) / len(wanted)]


def formula(name: str, lang: str) -> Formula:
    """Give the function from the sums of the lines' statistics to the score."""
    metric = _metric(name, lang)
    return lambda totals: float(metric._compute_score_from_stats(totals).score)


def signature(name: str, references: int, lang: str) -> dict[str, str]:
    metric = _metric(name, lang)
    vars(metric).update(num_refs=references, n_bootstrap=RESAMPLES, seed=str(SACREBLEU_SEED))
    return {_SIGNATURES.get(name, f"{name}_signature"): str(metric.get_signature())}


def score(name: str, outputs: Lines, references: Lines, lang: str) -> float:
    return scored(name, outputs, [references], lang).score


def bleu(outputs: Lines, references: Lines, lang: str) -> float:
    return score("bleu", outputs, references, lang)


def write_statistics(folder: Path, metrics: Mapping[str, Scored]) -> None:
    """Keep each line's statistics in a score's folder, for tables and the report."""
    arrays: dict[str, Any] = {name: metric.statistics for name, metric in metrics.items()}
    np.savez(folder / _STATISTICS, **arrays)


def read_statistics(folder: Path, name: str, lang: str) -> Scored:
    from_totals = formula(_METRIC_OF[name], lang) if name in _METRIC_OF else ratio
    with np.load(folder / _STATISTICS) as arrays:
        return Scored(arrays[name], from_totals)
