"""Filling in and checking what a system retrieves, and with which encoder."""

from dataclasses import dataclass
from typing import NamedTuple

from mtadapt.config.schema.retrieval import Retrieval
from mtadapt.config.schema.systems import SystemDecode, SystemRecipe
from mtadapt.errors import UserError


class Retriever(NamedTuple):
    """Finds the `k` nearest sentences of some corpora, by the embeddings of a system's encoder."""

    encoder: str
    datastore: tuple[str, ...]
    k: int
    where: str
    """The config key that names the datastore."""


@dataclass(frozen=True)
class Retrievers:
    priming: Retriever | None = None
    adapting: Retriever | None = None
    decoding: Retriever | None = None

    def in_use(self) -> list[Retriever]:
        return [
            retriever for retriever in (self.priming, self.adapting, self.decoding) if retriever
        ]


def resolve_retrievers(recipe: SystemRecipe, where: str) -> Retrievers:
    defaults = Retrieval(encoder=recipe.parent, store=tuple(recipe.train) or None)
    priming = adapting = decoding = None
    if recipe.priming:
        priming = decoding = _retriever(recipe.priming, defaults, f"{where}.priming")
        defaults = Retrieval(encoder=priming.encoder, store=priming.datastore)
        if recipe.priming.m > priming.k:
            raise UserError(
                f"{where}.priming: m ({recipe.priming.m}) neighbours cannot prime a sentence when "
                f"only k ({priming.k}) are retrieved. Lower `m`, or raise `k`."
            )
        if recipe.decode.datastore:
            decoding = priming._replace(
                datastore=recipe.decode.datastore, where=f"{where}.decode.store"
            )
    elif asked := _priming_asked(recipe.decode):
        raise UserError(
            f"{where}.decode.{asked}: this system is not trained for priming. "
            "Give it `priming:`, or remove the key."
        )
    if recipe.adapt:
        if not recipe.parent or not recipe.adapt.to:
            raise UserError(
                f"{where}.adapt needs `from`, the system to fine-tune, and `adapt.to`, the text "
                "to adapt it to."
            )
        adapting = _retriever(recipe.adapt, defaults, f"{where}.adapt")
    return Retrievers(priming, adapting, None if recipe.decode.primed is False else decoding)


def _retriever(stated: Retrieval, defaults: Retrieval, where: str) -> Retriever:
    encoder = stated.encoder or defaults.encoder
    if encoder is None:
        raise UserError(
            f"{where}: `encoder` is missing. Name the system whose encoder compares sentences."
        )
    return Retriever(
        encoder, stated.datastore or defaults.datastore or (), stated.k, f"{where}.store"
    )


def _priming_asked(decode: SystemDecode) -> str | None:
    asked = {
        "primed": decode.primed,
        "store": decode.datastore,
        "min_sim": decode.min_sim is not None,
    }
    return next((key for key, is_asked in asked.items() if is_asked), None)
