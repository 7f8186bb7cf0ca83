"""Steps that look at corpora, and change none."""

from mtadapt.corpora import overlap, survey
from mtadapt.corpora.corpus import Corpus
from mtadapt.corpora.sources import read_lines
from mtadapt.store.files import Json
from mtadapt.store.jobs import Job


def survey_corpus(job: Job) -> Json:
    return survey.survey(Corpus(job.input("corpus")), job.threads)


def find_overlap(job: Job) -> Json:
    sets = list(map(Corpus, job.inputs("sets")))
    lists = [set(map(str.strip, read_lines(path))) for path in job.inputs("id_lists")]
    documents = [
        {segment.named_document for segment in held_out.segments()}.union(*(lists[n] for n in own))
        for held_out, own in zip(sets, job.settings["id_lists"], strict=True)
    ]
    shared = overlap.shared_with(Corpus(job.input("corpus")), sets, documents, job.threads)
    return {
        "sets": [
            {
                "lines": len(found.lines),
                "documents": len(found.documents),
                "example": max(found.lines.values(), key=len, default=""),
            }
            for found in shared
        ]
    }


def write_audit(job: Job) -> Json:
    from mtadapt.report.audit import Audit  # noqa: PLC0415
    from mtadapt.report.pages import write_page  # noqa: PLC0415

    audit = Audit(job.settings["corpora"], job.inputs("findings"))
    audit.write_tsvs(job.folder)
    about = {key: job.settings[key] for key in ("data", "without")}
    write_page(job.folder / "audit.html", **about, **audit.for_a_page())
    return {"corpora": len(job.settings["corpora"])}
