"""Resolving an ensemble, whose members must fit together."""

from mtadapt.config.schema.base import overlay
from mtadapt.config.schema.decoding import Decode
from mtadapt.config.schema.systems import SystemDecode
from mtadapt.config.systems.retrievers import Retrievers
from mtadapt.config.systems.system import Ensemble, System
from mtadapt.errors import UserError
from mtadapt.store.files import Json

_ENSEMBLE_KEYS = ("members", "like", "direction", "decode")
_DECODE_KEYS = {*Decode.model_fields, "glossary"}


def resolve_ensemble(name: str, stated: Json, members: list[System]) -> Ensemble:
    """It decodes as its first member does, unless it says otherwise."""
    where, first = f"systems.{name}", members[0]
    decode = stated.get("decode", {})
    misplaced = [key for key in stated if key not in _ENSEMBLE_KEYS]
    misplaced += [f"decode.{key}" for key in decode if key not in _DECODE_KEYS]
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
    settings = overlay(first.decode.model_dump(include=_DECODE_KEYS), decode)
    return Ensemble(name, first.langs, members, SystemDecode(**settings), Retrievers())
