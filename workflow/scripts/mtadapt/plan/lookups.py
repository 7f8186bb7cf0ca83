"""Filling in and checking what a system retrieves, and with which encoder."""

from dataclasses import dataclass
from typing import NamedTuple

from mtadapt.errors import UserError
from mtadapt.plan.schema import systems as schema
from mtadapt.plan.schema.retrieval import Retrieval


class Lookup(NamedTuple):
    encoder: str
    store: tuple[str, ...]
    k: int
    where: str
    """The config key that names the store."""


@dataclass(frozen=True)
class Lookups:
    priming: Lookup | None = None
    adapting: Lookup | None = None
    decoding: Lookup | None = None

    def in_use(self) -> list[Lookup]:
        return [lookup for lookup in (self.priming, self.adapting, self.decoding) if lookup]


def resolve_lookups(recipe: schema.System, where: str) -> Lookups:
    defaults = Retrieval(encoder=recipe.parent, store=tuple(recipe.train) or None)
    priming = adapting = decoding = None
    if recipe.priming:
        priming = decoding = _lookup(recipe.priming, defaults, f"{where}.priming")
        defaults = Retrieval(encoder=priming.encoder, store=priming.store)
        if recipe.priming.m > priming.k:
            raise UserError(
                f"{where}.priming: m ({recipe.priming.m}) neighbours cannot prime a sentence when "
                f"only k ({priming.k}) are retrieved. Lower `m`, or raise `k`."
            )
        if recipe.decode.store:
            decoding = priming._replace(store=recipe.decode.store, where=f"{where}.decode.store")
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
        adapting = _lookup(recipe.adapt, defaults, f"{where}.adapt")
    return Lookups(priming, adapting, None if recipe.decode.primed is False else decoding)


def _lookup(stated: Retrieval, defaults: Retrieval, where: str) -> Lookup:
    encoder = stated.encoder or defaults.encoder
    if encoder is None:
        raise UserError(
            f"{where}: `encoder` is missing. Name the system whose encoder compares sentences."
        )
    return Lookup(encoder, stated.store or defaults.store or (), stated.k, f"{where}.store")


def _priming_asked(decode: schema.SystemDecode) -> str | None:
    asked = {"primed": decode.primed, "store": decode.store, "min_sim": decode.min_sim is not None}
    return next((key for key, is_asked in asked.items() if is_asked), None)
