"""Refusing a system whose keys do not fit together, or do not fit its parent."""

from mtadapt.config.families import declaration_of
from mtadapt.config.schema.systems import SystemRecipe
from mtadapt.config.systems.system import System
from mtadapt.errors import UserError
from mtadapt.store.files import Json

_OF_ANY_MODEL = ("family", "direction", "dev", "decode", "like")
CHECKPOINT_KEYS = ("checkpoint", "trusted", "vocabulary", *_OF_ANY_MODEL)
PRETRAINED_KEYS = ("pretrained", *_OF_ANY_MODEL)


def check_kind(stated: Json, where: str) -> None:
    for key in ("adapt", "outputs"):
        if stated.get(key) and stated.get("train"):
            raise UserError(f"{where}: give either `{key}` or `train`.")
    if stated.get("outputs") and stated.get("seeds"):
        raise UserError(f"{where}: `outputs` are only scored, so remove `seeds`.")
    for kind, noun, allowed in (
        ("checkpoint", "`checkpoint`", CHECKPOINT_KEYS),
        ("pretrained", "`pretrained` model", PRETRAINED_KEYS),
    ):
        misplaced = [key for key in stated if key not in allowed and stated[key] != []]
        if stated.get(kind) and misplaced:
            raise UserError(
                f"{where}.{misplaced[0]}: a {noun} is used as it is. "
                "Give the key to a system that is fine-tuned `from` it."
            )
    if stated.get("checkpoint") and not stated.get("vocabulary"):
        raise UserError(
            f"{where}: `vocabulary` is missing. Name an entry of `vocabularies` that has the "
            "checkpoint's `dictionary`, and its `sentencepiece` model or `bpe_codes`."
        )


def check_family(recipe: SystemRecipe, start: str, where: str) -> None:
    """`start` is the key that gives the first ancestor its model."""
    family = declaration_of(recipe.family)
    if start not in family.starts_from:
        advice = f"{recipe.family} takes no `{start}`. Remove the key."
        if "pretrained" in family.starts_from:
            advice = "name such a model with `pretrained:` instead."
        elif recipe.parent and start == "pretrained":
            advice = "its parent is a pretrained model. Remove the key."
        raise UserError(f"{where}.family: {advice}")
    if recipe.training.fairseq_options and "fairseq" not in family.training_keys:
        raise UserError(f"{where}.training.fairseq: this is no fairseq model. Remove the key.")
    for key in ("lora", "relative_lr"):
        if getattr(recipe.training, key) and key not in family.training_keys:
            advice = (
                "only the descendants of a `pretrained` model take this. "
                "To give it to all of those, put it under `pretrained_training`."
            )
            if start == "pretrained":
                advice = f"{recipe.family} does not take this. Remove the key."
            raise UserError(f"{where}.training.{key}: {advice}")


def check_fits_parent(system: System, parent: System, differs: dict[str, bool]) -> None:
    where = f"systems.{system.name}"
    key = next(filter(differs.get, differs), None)
    if key:
        raise UserError(
            f"{where}.{key} differs from that of its parent '{parent.name}', whose "
            "weights it starts from. Remove the key, or remove `from`."
        )
    ours, theirs = (s.training.fairseq_options.get("optimizer", "adam") for s in (system, parent))
    if ours != theirs and system.training.optimizer == "continue":
        raise UserError(
            f"{where}.training: {ours} cannot carry on from the {theirs} of '{parent.name}'. "
            "Add `optimizer: reset`."
        )
