"""Steps that look at corpora, and change none."""

from mtadapt.corpora.auditing import overlap
from mtadapt.corpora.auditing import survey as surveying
from mtadapt.corpora.cleaning.similarities import read_similarities
from mtadapt.corpora.corpus import Corpus
from mtadapt.corpora.reading.files import read_lines
from mtadapt.retrieval.repetition import repetition
from mtadapt.stages.audit import (
    AuditSpec,
    FindOverlapSpec,
    MeasureRepetitionSpec,
    SurveySimilaritySpec,
    SurveySpec,
)
from mtadapt.store.artefacts import folders_of
from mtadapt.store.files import Json
from mtadapt.store.jobs import Job


def survey(spec: SurveySpec, job: Job) -> Json:
    return surveying.survey(Corpus(spec.corpus.folder), job.threads)


def survey_similarity(spec: SurveySimilaritySpec, job: Job) -> Json:
    similarities = read_similarities(folders_of(spec.similarities))
    corpus = Corpus(spec.corpus.folder)
    return surveying.survey_similarities(corpus, similarities, spec.min_similarity)


def find_overlap(spec: FindOverlapSpec, job: Job) -> Json:
    sets = list(map(Corpus, folders_of(spec.sets)))
    lists = [set(map(str.strip, read_lines(file.path))) for file in spec.id_lists]
    copies = overlap.copies_in(Corpus(spec.corpus.folder), sets, lists, job.threads)
    overlap.write_copies(job.folder, copies)
    return {"listed": len(copies)}


def measure_repetition(spec: MeasureRepetitionSpec, job: Job) -> Json:
    sets = list(map(Corpus, folders_of(spec.sets)))
    return {"sets": repetition(Corpus(spec.corpus.folder), sets, spec.lang)}


def audit(spec: AuditSpec, job: Job) -> Json:
    from mtadapt.report.audit import Audit  # noqa: PLC0415
    from mtadapt.report.pages import write_page  # noqa: PLC0415

    found = Audit(spec)
    found.write_tsvs(job.folder)
    write_page(
        job.folder / "audit.html", data=spec.data, without=spec.without, **found.for_a_page()
    )
    return {"corpora": len(spec.corpora)}
