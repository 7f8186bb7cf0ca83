"""Filling in and checking what a system retrieves, and how."""

from dataclasses import dataclass, replace
from typing import get_args

from mtadapt.config.families import declaration_of
from mtadapt.config.schema.retrieval import ENCODER, Adapt, Priming, Retrieval, WordMethod
from mtadapt.config.schema.systems import SystemDecode, SystemRecipe
from mtadapt.errors import UserError

PRIMED_SHARE = 0.8
# A poorer match is noise, which costs text that seldom repeats all that fine-tuning gains.
LEAST_MATCH_TO_TRAIN_WITH = 0.4


@dataclass(frozen=True)
class Retriever:
    """Finds the `k` nearest sentences of some corpora."""

    method: str
    """As the config's `retriever`."""
    encoder: str | None
    """The system that embeds sentences, if that is the method."""
    datastore: tuple[str, ...]
    k: int
    where: str
    """The config key that names the datastore."""

    @property
    def word_method(self) -> WordMethod | None:
        return next((method for method in get_args(WordMethod) if method == self.method), None)


@dataclass(frozen=True)
class PrimingRetriever(Retriever):
    settings: Priming


@dataclass(frozen=True)
class AdaptingRetriever(Retriever):
    settings: Adapt
    to: str
    """The corpus or group whose neighbours are trained on."""


@dataclass(frozen=True)
class Retrievers:
    priming: PrimingRetriever | None = None
    adapting: AdaptingRetriever | None = None
    decoding: PrimingRetriever | None = None

    def in_use(self) -> list[Retriever]:
        return list(filter(None, (self.priming, self.adapting, self.decoding)))


def with_priming_defaults(recipe: SystemRecipe, where: str) -> SystemRecipe:
    """By default, a primed system has the updates and epochs of the same system unprimed."""
    family = declaration_of(recipe.family)
    retrieval = recipe.priming or recipe.adapt
    is_untrained = bool(recipe.pretrained or recipe.endpoint)
    has_encoder = family.has_encoder and not is_untrained
    if retrieval and not (has_encoder or retrieval.retriever or retrieval.encoder):
        fuzzy = retrieval.model_copy(update={"retriever": "fuzzy"})
        recipe = recipe.model_copy(update={"priming" if recipe.priming else "adapt": fuzzy})
    priming = recipe.priming
    if not priming:
        return recipe
    if is_untrained:
        if not priming.datastore:
            raise UserError(f"{where}.priming: `store` is missing. Name the corpora to search.")
        return recipe
    # A study's system leaves the paper's recipe when a user gives it another retriever or parent.
    has_the_papers_parts = (priming.retriever or ENCODER) == ENCODER and family.primes_as_in_paper
    is_the_papers = priming.recipe == "paper" and has_the_papers_parts
    share = priming.share or ("both" if is_the_papers else PRIMED_SHARE)
    batch_by = priming.batch_by or ("tokens" if is_the_papers and share == "both" else "pairs")
    if batch_by == "tokens" and share != "both":
        raise UserError(f"{where}.priming: `batch_by: tokens` needs `share: both`.")
    decode = recipe.decode
    if not is_the_papers and decode.min_sim is None and priming.retriever != "random":
        decode = decode.model_copy(update={"min_sim": "auto"})
    if priming.retriever == "fuzzy" and priming.train_min_sim is None:
        priming = priming.model_copy(update={"train_min_sim": LEAST_MATCH_TO_TRAIN_WITH})
    priming = priming.model_copy(update={"share": share, "batch_by": batch_by})
    return recipe.model_copy(update={"priming": priming, "decode": decode})


def resolve_retrievers(recipe: SystemRecipe, where: str) -> Retrievers:
    defaults = Retrieval(encoder=recipe.parent, store=tuple(recipe.train) or None)
    priming = adapting = decoding = None
    if recipe.priming:
        found = _retriever(recipe.priming, defaults, f"{where}.priming")
        priming = decoding = PrimingRetriever(**vars(found), settings=recipe.priming)
        defaults = Retrieval(
            retriever=priming.method,
            encoder=priming.encoder or recipe.parent,
            store=priming.datastore,
        )
        if recipe.priming.m > found.k:
            raise UserError(
                f"{where}.priming: m ({recipe.priming.m}) neighbours cannot prime a sentence when "
                f"only k ({found.k}) are retrieved. Lower `m`, or raise `k`."
            )
        if recipe.decode.datastore:
            decoding = replace(
                priming, datastore=recipe.decode.datastore, where=f"{where}.decode.store"
            )
    else:
        _check_unprimed(recipe.decode, where)
    if recipe.adapt:
        if not recipe.parent or not recipe.adapt.to:
            raise UserError(
                f"{where}.adapt needs `from`, the system to fine-tune, and `adapt.to`, the text "
                "to adapt it to."
            )
        found = _retriever(recipe.adapt, defaults, f"{where}.adapt")
        adapting = AdaptingRetriever(**vars(found), settings=recipe.adapt, to=recipe.adapt.to)
    return Retrievers(priming, adapting, None if recipe.decode.primed is False else decoding)


def _retriever(stated: Retrieval, defaults: Retrieval, where: str) -> Retriever:
    method = stated.retriever or defaults.retriever or ENCODER
    encoder = (stated.encoder or defaults.encoder) if method == ENCODER else None
    if method == ENCODER and encoder is None:
        raise UserError(
            f"{where}: `encoder` is missing. Name the system whose encoder compares sentences, "
            "or give `retriever: fuzzy`."
        )
    datastore = stated.datastore or defaults.datastore or ()
    return Retriever(method, encoder, datastore, stated.k, f"{where}.store")


def _check_unprimed(decode: SystemDecode, where: str) -> None:
    stated = decode.model_dump(by_alias=True, exclude_none=True)
    for key in ("primed", "store", "min_sim"):
        if stated.get(key, False) is not False:
            raise UserError(
                f"{where}.decode.{key}: this system is not trained for priming. "
                "Give it `priming:`, or remove the key."
            )
