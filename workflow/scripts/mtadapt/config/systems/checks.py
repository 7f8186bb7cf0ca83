"""Refusing a system whose keys do not fit together, or do not fit its parent or its members."""

from mtadapt.config.families import declaration_of
from mtadapt.config.schema.decoding import Decode
from mtadapt.config.schema.systems import SystemRecipe
from mtadapt.config.systems.system import System
from mtadapt.errors import UserError
from mtadapt.store.files import Json

_OF_ANY_MODEL = ("family", "direction", "dev", "decode", "like")
CHECKPOINT_KEYS = ("checkpoint", "trusted", "vocabulary", *_OF_ANY_MODEL)
PRETRAINED_KEYS = ("pretrained", "priming", "needs", *_OF_ANY_MODEL)
ENDPOINT_KEYS = ("endpoint", "priming", "needs", *_OF_ANY_MODEL)
_NOT_FOR_AN_ENDPOINT = ("precision", "learn_every")
_ENSEMBLE_KEYS = ("members", "like", "direction", "decode")
DECODE_KEYS = {*Decode.model_fields, "glossary"}


def check_kind(stated: Json, where: str) -> None:
    if stated.get("matches_of") and (others := stated.keys() - {"matches_of", "needs"}):
        raise UserError(f"{where}.{min(others)}: `matches_of` only copies. Remove the key.")
    for key in ("adapt", "outputs"):
        if stated.get(key) and stated.get("train"):
            raise UserError(f"{where}: give either `{key}` or `train`.")
    if stated.get("outputs") and stated.get("seeds"):
        raise UserError(f"{where}: `outputs` are only scored, so remove `seeds`.")
    if stated.get("endpoint") is not None:
        _check_endpoint(stated, where)
    for kind, noun, allowed in (
        ("checkpoint", "`checkpoint`", CHECKPOINT_KEYS),
        ("pretrained", "`pretrained` model", PRETRAINED_KEYS),
    ):
        misplaced = [key for key in stated if key not in allowed and stated[key] not in ([], None)]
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


def _check_endpoint(stated: Json, where: str) -> None:
    for key in ("url", "model"):
        if not stated["endpoint"].get(key):
            raise UserError(f"{where}.endpoint: the key '{key}' is missing.")
    decode = stated.get("decode", {})
    misplaced = [key for key in stated if key not in ENDPOINT_KEYS and stated[key]]
    misplaced += [f"decode.{key}" for key in _NOT_FOR_AN_ENDPOINT if decode.get(key)]
    misplaced += ["decode.beam"] if decode.get("beam", 1) > 1 else []
    if misplaced:
        key = misplaced[0]
        raise UserError(
            f"{where}.{key}: an `endpoint` is used as its server runs it. "
            f"Remove the key, or set it to {'1' if key == 'decode.beam' else 'null'}."
        )


def check_ensemble(name: str, stated: Json, members: list[System]) -> None:
    where, first = f"systems.{name}", members[0]
    misplaced = [key for key in stated if key not in _ENSEMBLE_KEYS]
    misplaced += [f"decode.{key}" for key in stated.get("decode", {}) if key not in DECODE_KEYS]
    if misplaced:
        raise UserError(
            f"{where}.{misplaced[0]}: an ensemble only decodes with its members, unprimed. "
            "Remove the key, or give it to a member."
        )
    directions = {f"'{member.name}'": "-".join(member.langs) for member in members}
    if stated.get("direction"):
        directions["`direction`"] = stated["direction"]
    if len(set(directions.values())) > 1:
        listed = ", ".join(f"{who} is {direction}" for who, direction in directions.items())
        raise UserError(f"{where}.members: the directions differ: {listed}. Name members of one.")
    other = next((member for member in members if member.family != first.family), None)
    if other:
        raise UserError(f"{where}.members: '{first.name}' and '{other.name}' differ in `family`.")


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
    if recipe.student and not (recipe.parent and family.shrinks):
        raise UserError(
            f"{where}.student: a student is cut `from` a `pretrained` model, or from its child. "
            "For a small model from scratch, name a smaller `architecture`."
        )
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
