"""Steps that merge lists of neighbours, and make training data of them."""

import logging

import numpy as np

from mtadapt.encoding.binary import EncodedCorpus
from mtadapt.encoding.mixture import EXAMPLES, parts_of, write_mixture
from mtadapt.encoding.pairs import NO_ROW
from mtadapt.encoding.vocabulary import Vocabulary
from mtadapt.errors import UserError
from mtadapt.retrieval import examples, neighbours
from mtadapt.store.files import Json
from mtadapt.store.jobs import Job
from mtadapt.translator.memory import Memory

log = logging.getLogger(__name__)


def merge_neighbours(job: Job) -> Json:
    return neighbours.merge(job.inputs("searches"), job.folder)


def prime(job: Job) -> Json:
    settings, plain = job.settings, job.input("mixture")
    parts, taggings = parts_of(plain)
    rows = np.load(plain / EXAMPLES)[:, 0]
    hits = neighbours.load(job.input("neighbours"))[rows, : settings["m"]]
    found = neighbours.rows_from(hits, settings.get("min_sim"))
    # The store's rows follow those of the training text.
    found[found != NO_ROW] += sum(EncodedCorpus(part).lines for part in parts)
    table = examples.plain_and_primed(rows, found)
    if len(table) == len(rows):
        raise UserError(
            f"No training pair of '{job.name}' has a neighbour to be primed with. "
            "Lower `priming.train_min_sim`, or add to `priming.store`."
        )
    log.info(f"{len(table) - len(rows):,} of {len(rows):,} pairs are also primed")
    parts, taggings = parts + job.inputs("store"), taggings + settings["taggings"]
    return write_mixture(job.folder, table, parts, taggings, settings["langs"])


def adapt(job: Job) -> Json:
    settings, hits = job.settings, neighbours.load(job.input("neighbours"))
    found = neighbours.rows_from(hits, settings.get("min_sim"))
    table = examples.rings(found) if settings["ring"] else examples.each_alone(found)
    if not len(table):
        raise UserError(
            f"'{job.name}' has no neighbour to be fine-tuned on: the highest similarity is "
            f"{hits['similarity'].max():.2f}. Lower `adapt.min_sim`, or add to `adapt.store`."
        )
    log.info(f"{len(table):,} neighbours of {len(hits):,} lines")
    parts = job.inputs("store")
    return write_mixture(job.folder, table, parts, settings["taggings"], settings["langs"])


def memory_of(job: Job, vocabulary: Vocabulary, text: int = 0) -> Memory | None:
    """For one of the texts that a job translates. None if the job does not prime."""
    if priming := job.settings.get("priming"):
        found = job.inputs("neighbours")[text]
        return Memory(job.inputs("store"), found, priming, priming["langs"], vocabulary)
    return None
