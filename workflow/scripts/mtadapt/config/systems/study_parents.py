"""The pretrained parents that the top-level `pretrained` gives to the studies' systems."""

from collections.abc import Collection

from mtadapt.config.schema.files import Config
from mtadapt.config.schema.pretrained import PretrainedRecipe
from mtadapt.errors import UserError
from mtadapt.store.files import Json

ORIGIN = "your config: pretrained"
_OTHER_STARTS = (
    *("from", "members", "outputs", "matches_of"),
    *("checkpoint", "pretrained", "endpoint", "from_scratch"),
)


def parent_name(direction: str) -> str:
    return f"parent_{direction.replace('-', '_')}"


def parent_recipe(stated: Json, config: Config) -> Json | None:
    """None if the setting leaves a system with these keys as it is."""
    direction = config.direction_of(stated.get("direction"))
    if not direction or any(map(stated.get, _OTHER_STARTS)):
        return None
    if isinstance(config.pretrained, str):
        name = config.pretrained.replace("{direction}", direction)
        return {"direction": direction, "pretrained": name}
    model = (config.pretrained or {}).get(direction)
    pretrained = model.stated() if isinstance(model, PretrainedRecipe) else model
    return {"direction": direction, "pretrained": pretrained} if pretrained else None


def check_used(config: Config, offered: Collection[str], taken: Collection[str]) -> None:
    """`offered` are the parents that it has added, and `taken` those with a child not left out."""
    stated = config.pretrained
    directions = stated if isinstance(stated, dict) else ()
    unused = [f" for {d}" for d in directions if parent_name(d) not in offered]
    if unused or (stated and not taken):
        raise UserError(
            f"pretrained: no study has a system{unused[0] if unused else ''} that "
            "can take a parent. Check `studies` and `direction`. A system of your own is "
            "fine-tuned `from` one that has `pretrained:` itself."
        )
