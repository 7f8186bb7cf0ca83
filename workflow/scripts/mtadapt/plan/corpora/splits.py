"""Keeping a held-out set the same lines while the corpus that it comes from changes."""

from mtadapt.corpora.corpus import Corpus
from mtadapt.corpora.text import line_mark
from mtadapt.errors import UserError
from mtadapt.stages.corpora import SelectSpec
from mtadapt.store.artefacts import Artefact
from mtadapt.store.integrity import Receipt
from mtadapt.store.store import Store, key_of


def with_stored_split(store: Store, name: str, spec: SelectSpec) -> SelectSpec:
    """The same spec, told which lines the project has held out so far."""
    alike = [own for own in store.finished(SelectSpec) if _recipe(own.spec) == _recipe(spec)]
    for earlier in alike:
        if earlier.spec.corpus.key == spec.corpus.key:
            return spec.model_copy(update={"held_before": earlier.spec.held_before})
    for earlier in alike:
        if name == earlier.name or earlier.spec.corpus.first_name == spec.corpus.name:
            store.consulted.add(earlier.key)
            return spec.model_copy(update={"held_before": _marks(store, earlier)})
    return spec


def _recipe(spec: SelectSpec) -> str:
    return key_of(spec.model_copy(update={"corpus": None, "held_before": None}))


def _marks(store: Store, held_out: Artefact[SelectSpec]) -> list[str]:
    if (receipt := Receipt.read(held_out)) and "held_out" in receipt.result:
        return list(receipt.result["held_out"])
    if damaged := store.damage(held_out):
        raise UserError(
            f"{damaged[0]} is damaged, and only it tells which lines were held out. Restore it, "
            "or delete its folder to have other lines held out."
        )
    return [line_mark(s.texts, s.named_document) for s in Corpus(held_out.folder).segments()]
