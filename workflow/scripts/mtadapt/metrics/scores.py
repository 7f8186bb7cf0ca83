"""Scores through sacreBLEU. Validation and testing share this one path."""

from collections.abc import Sequence
from typing import Any

from rapidfuzz.distance import Levenshtein
from sacrebleu.metrics.base import Metric
from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF
from sacrebleu.metrics.ter import TER

from mtadapt.languages import characters_per_word, is_chinese, script
from mtadapt.metrics.resampling import RESAMPLES, SACREBLEU_SEED, Formula, Scored

_SIGNATURES = {"bleu": "signature", "tokenised_bleu": "tokenised_signature"}
LINES_AT_ONCE = 500
MOST_WORDS_TO_SHIFT = 250
Lines = Sequence[str]


class _BoundedTER(TER):
    """The search for shifts takes half a minute on 1,000 words, so long lines get none."""

    def _compute_segment_statistics(self, hypothesis: str, ref_kwargs: dict[str, Any]) -> list[Any]:
        words, references = hypothesis.split(), ref_kwargs["ref_words"]
        if max(map(len, [words, *references])) > MOST_WORDS_TO_SHIFT:
            edits = min(Levenshtein.distance(words, own) for own in references)
            return [edits, sum(map(len, references)) / len(references)]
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


def scored(name: str, outputs: Lines, references: Sequence[Lines], lang: str) -> Scored:
    """`references` has one or more translations of every line. All but the first may have gaps."""
    return Scored(_statistics(_metric(name, lang), outputs, references), formula(name, lang))


def formula(name: str, lang: str) -> Formula:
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


def _statistics(metric: Metric, outputs: Lines, references: Sequence[Lines]) -> list[list[float]]:
    """Of each line. A few at a time, as sacreBLEU holds the n-grams of all that it is given."""
    metric._check_corpus_score_args(outputs, references[:1])
    sides: Any = [references[0], *([line or None for line in own] for own in references[1:])]
    batches = (slice(n, n + LINES_AT_ONCE) for n in range(0, len(outputs), LINES_AT_ONCE))
    return [
        line
        for batch in batches
        for line in metric._extract_corpus_statistics(outputs[batch], [own[batch] for own in sides])
    ]
