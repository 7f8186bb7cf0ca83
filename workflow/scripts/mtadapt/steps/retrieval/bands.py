"""Breaking a primed system's BLEU down by similarity."""

from mtadapt.corpora.corpus import Corpus
from mtadapt.report.priming import BAND_COLUMNS, bands
from mtadapt.retrieval import neighbours
from mtadapt.stages.retrieval import ScoreBandsSpec
from mtadapt.store.files import Json, stored_lines
from mtadapt.store.jobs import Job
from mtadapt.store.tsv import write_tsv


def score_bands(spec: ScoreBandsSpec, job: Job) -> Json:
    lang, labels = spec.target, spec.labels
    nearest = neighbours.load(spec.neighbours.folder)["similarity"][:, 0]
    files = {"primed": spec.primed, "unprimed": spec.unprimed, "baseline": spec.baseline}
    outputs = {role: list(stored_lines(file.path)) for role, file in files.items()}
    rows = bands(nearest, outputs, list(Corpus(spec.corpus.folder).side(lang)), lang)
    table = ([*row, *labels.values()] for row in rows)
    write_tsv(job.folder / "table.tsv", [*BAND_COLUMNS, *labels], table)
    return {"rows": len(rows)}
