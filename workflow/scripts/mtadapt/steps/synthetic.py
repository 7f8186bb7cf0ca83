"""Generating a synthetic corpus."""

from functools import partial

from mtadapt.demo.files import write_documents
from mtadapt.demo.grammar import Grammar
from mtadapt.demo.noise import add_noise
from mtadapt.store.files import Json
from mtadapt.store.jobs import Job

DOCUMENTS_LEAKED = 3


def synthesise(job: Job) -> Json:
    recipe = job.settings
    grammar = Grammar(recipe["topic"], recipe["rare_terms"])
    write = grammar.document
    if recipe["topic"] == "finance":
        write = partial(grammar.notice, edition=recipe.get("edition", 1))
    documents = [write(recipe["seed"], n) for n in range(recipe["documents"])]
    if "leak" in recipe:
        documents += [write(recipe["leak"], n) for n in range(DOCUMENTS_LEAKED)]
    add_noise(documents, recipe["langs"], recipe["noise"], recipe["seed"])
    write_documents(documents, recipe["format"], recipe["langs"], job.folder)
    return {"origin": "synthetic, from a model-written lexicon", "documents": len(documents)}
