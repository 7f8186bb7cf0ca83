"""Generating a synthetic corpus."""

from functools import partial

from mtadapt.demo.files import write_documents
from mtadapt.demo.grammar import Grammar
from mtadapt.demo.noise import add_noise
from mtadapt.stages.sources import SynthesiseSpec
from mtadapt.store.files import Json
from mtadapt.store.jobs import Job

DOCUMENTS_LEAKED = 3


def synthesise(spec: SynthesiseSpec, job: Job) -> Json:
    grammar = Grammar(spec.topic, spec.rare_terms)
    write = grammar.document
    if spec.topic == "finance":
        write = partial(grammar.notice, edition=spec.edition or 1)
    documents = [write(spec.seed, n) for n in range(spec.documents)]
    if spec.leak is not None:
        documents += [write(spec.leak, n) for n in range(DOCUMENTS_LEAKED)]
    add_noise(documents, spec.langs, spec.noise, spec.seed)
    write_documents(documents, spec.format, spec.langs, job.folder)
    return {"origin": "synthetic, from a model-written lexicon", "documents": len(documents)}
