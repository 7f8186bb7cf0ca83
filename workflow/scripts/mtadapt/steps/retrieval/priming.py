"""Steps that make training data of neighbours, or a translation of nothing else."""

import logging
from itertools import chain

import numpy as np

from mtadapt.corpora.corpus import Corpus
from mtadapt.encoding.binary import EncodedCorpus
from mtadapt.encoding.mixture import EXAMPLES, parts_of, write_mixture
from mtadapt.encoding.pairs import NO_ROW
from mtadapt.errors import UserError
from mtadapt.retrieval import examples, neighbours
from mtadapt.stages.retrieval import AdaptSpec, CopyMatchesSpec, PrimeSpec
from mtadapt.store.artefacts import folders_of
from mtadapt.store.files import Json, write_lines
from mtadapt.store.jobs import Job

log = logging.getLogger(__name__)


def prime(spec: PrimeSpec, job: Job) -> Json:
    plain = spec.mixture.folder
    parts, taggings = parts_of(plain)
    rows = np.load(plain / EXAMPLES)[:, 0]
    hits = neighbours.load(spec.neighbours.folder)[rows, : spec.m]
    found = neighbours.rows_from(hits, spec.min_sim)
    # The datastore's rows follow those of the training text.
    found[found != NO_ROW] += sum(EncodedCorpus(part).lines for part in parts)
    table = examples.plain_and_primed(rows, found)
    if len(table) == len(rows) and not spec.may_never_prime:
        raise UserError(
            f"No training pair of '{job.name}' has a neighbour to be primed with. "
            "Lower `priming.train_min_sim`, or add to `priming.store`."
        )
    log.info(f"{len(table) - len(rows):,} of {len(rows):,} pairs have a neighbour")
    parts, taggings = parts + folders_of(spec.datastore), [*taggings, *spec.taggings]
    return write_mixture(job.folder, table, parts, taggings, spec.langs)


def adapt(spec: AdaptSpec, job: Job) -> Json:
    hits = neighbours.load(spec.neighbours.folder)
    found = neighbours.rows_from(hits, spec.min_sim)
    table = examples.rings(found) if spec.ring else examples.each_alone(found)
    if not len(table):
        raise UserError(
            f"'{job.name}' has no neighbour to be fine-tuned on: the highest similarity is "
            f"{hits['similarity'].max():.2f}. Lower `adapt.min_sim`, or add to `adapt.store`."
        )
    log.info(f"{len(table):,} neighbours of {len(hits):,} lines")
    parts = folders_of(spec.datastore)
    return write_mixture(job.folder, table, parts, spec.taggings, spec.langs)


def copy_matches(spec: CopyMatchesSpec, job: Job) -> Json:
    """Answer each line with its nearest neighbour's translation, or with nothing if it has none."""
    rows = neighbours.load(spec.neighbours.folder)["row"][:, 0].tolist()
    corpora, wanted = map(Corpus, folders_of(spec.datastore)), set(rows)
    stored = chain.from_iterable(corpus.side(spec.target) for corpus in corpora)
    targets = {row: text for row, text in enumerate(stored) if row in wanted}
    write_lines(job.folder / "translation.txt", (targets.get(row, "") for row in rows))
    return {"lines": len(rows)}
