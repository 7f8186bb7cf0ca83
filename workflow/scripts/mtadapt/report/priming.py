"""Whether priming pays: each line with its neighbours, and BLEU by similarity."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal

import numpy as np
from numpy.typing import NDArray

from mtadapt.corpora.corpus import Segment
from mtadapt.documents.passages import TranslatedPassage
from mtadapt.metrics.scores import bleu
from mtadapt.retrieval.datastore import Datastore
from mtadapt.retrieval.neighbours import Hits

PRIMING_COLUMNS = (
    "line",
    "source",
    "similarity",
    "neighbour_source",
    "neighbour_target",
    "primed",
    "output",
)
BAND_COLUMNS = ("min_sim", "up_to", "lines", "primed", "unprimed", "baseline", "gain", "whole_set")
BAND_EDGES = (-1.0, 0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95)


def priming_rows(
    lines: Sequence[tuple[Segment, TranslatedPassage]], datastore: Datastore, hits: Hits
) -> Iterator[list[object]]:
    """A row for each neighbour of each line."""
    for number, (segment, line) in enumerate(lines):
        found = [
            (round(similarity, 4), *texts) for similarity, *texts in datastore.nearest(hits[number])
        ]
        for neighbour in found or [(None, None, None)]:
            primed = "yes" if line.is_primed else "no"
            yield [number + 1, segment.texts[0], *neighbour, primed, line.text()]


def bands(
    similarities: NDArray[np.float32],
    outputs: Mapping[str, Sequence[str]],
    references: Sequence[str],
    lang: str,
) -> list[list[object]]:
    """`outputs` are `primed`, `unprimed` and `baseline`. A line with no neighbour is in no band."""
    band_of = (np.digitize(similarities, np.array(BAND_EDGES, np.float32)) - 1).tolist()
    rows: list[list[object]] = []
    for band in sorted(set(band_of) - {-1}, reverse=True):
        lines = [number for number, its_band in enumerate(band_of) if its_band == band]
        primed, unprimed, baseline = (
            bleu([outputs[name][n] for n in lines], [references[n] for n in lines], lang)
            for name in ("primed", "unprimed", "baseline")
        )
        mixed = [
            outputs["primed" if its_band >= band else "unprimed"][n]
            for n, its_band in enumerate(band_of)
        ]
        scores = (primed, unprimed, baseline, primed - baseline, bleu(mixed, references, lang))
        edges = (*BAND_EDGES, 1.0)[band : band + 2]
        rows.append([*edges, len(lines), *(Decimal(f"{score:.2f}") for score in scores)])
    return rows
