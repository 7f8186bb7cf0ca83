"""Settling `decode.min_sim: auto`."""

import logging
from decimal import Decimal

import numpy as np

from mtadapt.corpora.corpus import Corpus
from mtadapt.corpora.text import batched
from mtadapt.metrics.scores import formula, scored
from mtadapt.retrieval import neighbours
from mtadapt.retrieval.threshold import choose
from mtadapt.stages.retrieval import ChooseThresholdSpec
from mtadapt.store.artefacts import folders_of
from mtadapt.store.files import Json, stored_lines
from mtadapt.store.jobs import Job
from mtadapt.store.tsv import write_tsv

log = logging.getLogger(__name__)

COLUMNS = ("min_sim", "lines_primed", "dev_bleu", "chosen", "p")


def choose_threshold(spec: ChooseThresholdSpec, job: Job) -> Json:
    hits = np.concatenate(list(map(neighbours.load, folders_of(spec.neighbours))))
    outputs = [
        [line for file in files for line in stored_lines(file.path)]
        for files in (spec.unprimed, *batched(spec.primed, len(spec.dev)))
    ]
    references = [line for dev in spec.dev for line in Corpus(dev.folder).side(spec.target)]
    statistics = [scored("bleu", lines, [references], spec.target).statistics for lines in outputs]
    chosen, trials = choose(hits, np.stack(statistics), formula("bleu", spec.target))
    rows = (
        [
            "never" if trial.min_sim is None else trial.min_sim,
            trial.lines_primed,
            Decimal(f"{trial.bleu:.2f}"),
            "yes" if trial == chosen else None,
            None if trial.p is None else Decimal(f"{trial.p:.4f}"),
        ]
        for trial in trials
    )
    write_tsv(job.folder / "table.tsv", COLUMNS, rows)
    if chosen.min_sim is None:
        log.info("no threshold gains significantly on the dev set: never priming")
    else:
        log.info(f"min_sim {chosen.min_sim}: dev BLEU {trials[0].bleu:.2f} to {chosen.bleu:.2f}")
    best = max(trials, key=lambda trial: trial.bleu) if chosen.min_sim is None else chosen
    return {"min_sim": chosen.min_sim, "p": 1.0 if best.p is None else best.p}
