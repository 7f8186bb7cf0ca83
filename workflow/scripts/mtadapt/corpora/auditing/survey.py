"""Describing a corpus: its words, lengths and documents, and the lines that look misaligned."""

from collections import Counter
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from mtadapt.corpora.auditing.misalignment import runs_of_gain, shifted_runs
from mtadapt.corpora.corpus import Corpus, Segment
from mtadapt.corpora.parallel import each_with_result
from mtadapt.corpora.text import batched
from mtadapt.progress import Progress
from mtadapt.store.files import Json
from mtadapt.words import count_words

LINES_AT_ONCE = 20_000
MOST_RUNS_LISTED = 200
BINS, EXAMPLES_EACH_SIDE = 20, 10
# A pair below this similarity is likelier wrong than right. No single pair is proof.
DOUBTFUL, EVIDENCE_PER_SIMILARITY, MOST_EVIDENCE = 0.6, 20, 3


def survey(corpus: Corpus, processes: int) -> Json:
    def examine(numbered: tuple[int, list[Segment]]) -> tuple[list[Counter[int]], list[Json]]:
        number, batch = numbered
        sides = list(zip(*(segment.texts for segment in batch), strict=True))
        lengths = [
            Counter(count_words(text, lang) for text in side)
            for side, lang in zip(sides, corpus.langs, strict=True)
        ]
        start = number * LINES_AT_ONCE + 1
        runs = [
            {
                "first": start + run.first,
                "last": start + run.last,
                "line_in_file": batch[run.first].line,
                "shift": run.shift,
                "evidence": round(run.evidence),
                "example": " | ".join(batch[(run.first + run.last) // 2].texts),
            }
            for run in (shifted_runs(*sides) if len(sides) == 2 else [])
        ]
        return lengths, runs

    lengths: list[Counter[int]] = [Counter() for _ in corpus.langs]
    runs: list[Json] = []
    documents = misaligned = 0
    document = ""
    batches = batched(Progress("lines", corpus.lines).track(corpus.segments()), LINES_AT_ONCE)
    for (_, batch), (counts, found) in each_with_result(examine, enumerate(batches), processes):
        for total, more in zip(lengths, counts, strict=True):
            total.update(more)
        runs = [*runs, *found][:MOST_RUNS_LISTED]
        misaligned += sum(run["last"] - run["first"] + 1 for run in found)
        for name, _ in groupby(segment.document for segment in batch):
            documents += name not in ("", document)
            document = name
    by_lang = dict(zip(corpus.langs, map(_summary, lengths), strict=True))
    return {
        "lines": corpus.lines,
        "documents": documents,
        **{f"words_{lang}": summary["words"] for lang, summary in by_lang.items()},
        "lengths": by_lang,
        "misaligned_lines": misaligned,
        "misaligned": runs,
    }


def _summary(lengths: Counter[int]) -> Json:
    sizes, counts = np.array(sorted(lengths.items()) or [(0, 1)]).T
    shares = np.cumsum(counts) / counts.sum()
    median, high = sizes[np.searchsorted(shares, [0.5, 0.95])].tolist()
    return {
        "words": int(sizes @ counts),
        "empty": lengths[0],
        "median": median,
        "95th_percentile": high,
        "longest": int(sizes[-1]),
    }


def survey_similarities(corpus: Corpus, similarities: NDArray[np.float32], least: float) -> Json:
    """Show their spread, the pairs around `least`, and whole ranges of wrong pairs."""
    gains = (EVIDENCE_PER_SIMILARITY * (DOUBTFUL - similarities)).astype(np.float64)
    runs = list(runs_of_gain(gains.clip(-MOST_EVIDENCE, MOST_EVIDENCE)))[:MOST_RUNS_LISTED]
    order = similarities.argsort(kind="stable")
    middle = int(similarities[order].searchsorted(least))
    around = order[max(middle - EXAMPLES_EACH_SIDE, 0) : middle + EXAMPLES_EACH_SIDE].tolist()
    wanted = {*around, *(n for run in runs for n in (run.first, (run.first + run.last) // 2))}
    found = {n: segment for n, segment in enumerate(corpus.segments()) if n in wanted}
    counts, edges = np.histogram(similarities, BINS, (0, 1))
    return {
        "least": least,
        "histogram": [
            {"from": round(float(edge), 2), "pairs": int(count)}
            for edge, count in zip(edges, counts, strict=False)
        ],
        "borderline": [
            {
                "similarity": round(float(similarities[n]), 3),
                "filter": "drops" if similarities[n] < least else "keeps",
                "line_in_file": found[n].line,
                "example": " | ".join(found[n].texts),
            }
            for n in around
        ],
        "ranges": [
            {
                "first": run.first + 1,
                "last": run.last + 1,
                "line_in_file": found[run.first].line,
                "evidence": round(run.evidence),
                "example": " | ".join(found[(run.first + run.last) // 2].texts),
            }
            for run in runs
        ],
    }
