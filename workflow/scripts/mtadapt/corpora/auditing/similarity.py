"""What the similarities of a corpus's pairs show: their spread, and whole ranges of wrong pairs."""

import numpy as np
from numpy.typing import NDArray

from mtadapt.corpora.auditing.misalignment import runs_of_gain
from mtadapt.corpora.auditing.survey import MOST_RUNS_LISTED
from mtadapt.corpora.corpus import Corpus
from mtadapt.store.files import Json

BINS, EXAMPLES_EACH_SIDE = 20, 10
# A pair below this similarity is likelier wrong than right. No single pair is proof.
DOUBTFUL, EVIDENCE_PER_SIMILARITY, MOST_EVIDENCE = 0.6, 20, 3


def survey_similarities(corpus: Corpus, similarities: NDArray[np.float32], least: float) -> Json:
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
