"""Breaking a primed system's BLEU down by similarity."""

from mtadapt.corpora.corpus import Corpus
from mtadapt.report.priming import BAND_COLUMNS, bands
from mtadapt.retrieval import neighbours
from mtadapt.store.files import Json, stored_lines
from mtadapt.store.jobs import Job
from mtadapt.store.tsv import write_tsv


def score_bands(job: Job) -> Json:
    lang, labels = job.settings["target"], job.settings["labels"]
    nearest = neighbours.load(job.input("neighbours"))["similarity"][:, 0]
    roles = ("primed", "unprimed", "baseline")
    outputs = {role: list(stored_lines(job.input(role))) for role in roles}
    rows = bands(nearest, outputs, list(Corpus(job.input("corpus")).side(lang)), lang)
    table = ([*row, *labels.values()] for row in rows)
    write_tsv(job.folder / "table.tsv", [*BAND_COLUMNS, *labels], table)
    return {"rows": len(rows)}
