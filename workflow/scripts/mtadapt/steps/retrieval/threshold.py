"""Settling `decode.min_sim: auto`."""

import logging
from decimal import Decimal

import numpy as np

from mtadapt.corpora.corpus import Corpus
from mtadapt.retrieval import neighbours
from mtadapt.retrieval.threshold import DevSet
from mtadapt.stages.retrieval import ChooseThresholdSpec
from mtadapt.store.artefacts import folders_of
from mtadapt.store.files import Json, stored_lines
from mtadapt.store.jobs import Job
from mtadapt.store.tsv import write_tsv

log = logging.getLogger(__name__)


def choose_threshold(spec: ChooseThresholdSpec, job: Job) -> Json:
    hits = map(neighbours.load, folders_of(spec.neighbours))
    chosen, p, trials = DevSet(
        similarities=np.concatenate([own["similarity"][:, 0] for own in hits]),
        primed=[line for file in spec.primed for line in stored_lines(file.path)],
        unprimed=[line for file in spec.unprimed for line in stored_lines(file.path)],
        references=[line for dev in spec.dev for line in Corpus(dev.folder).side(spec.target)],
        lang=spec.target,
    ).choose()
    rows = (
        [
            "never" if trial.min_sim is None else trial.min_sim,
            trial.lines_primed,
            Decimal(f"{trial.bleu:.2f}"),
            "yes" if trial == chosen else None,
        ]
        for trial in trials
    )
    write_tsv(job.folder / "table.tsv", ["min_sim", "lines_primed", "dev_bleu", "chosen"], rows)
    if chosen.min_sim is None:
        log.info(f"no threshold gains significantly on the dev set (p = {p:.3f}): never priming")
    else:
        log.info(f"min_sim {chosen.min_sim}: dev BLEU {trials[0].bleu:.2f} to {chosen.bleu:.2f}")
    return {"min_sim": chosen.min_sim, "p": p}
