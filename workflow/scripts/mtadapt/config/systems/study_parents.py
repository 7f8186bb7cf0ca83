"""The pretrained parents that the top-level `pretrained` gives to the studies' systems."""

from mtadapt.config.schema.files import Config
from mtadapt.config.schema.pretrained import PretrainedRecipe
from mtadapt.store.files import Json

ORIGIN = "your config: pretrained"


def parent_name(direction: str) -> str:
    return f"parent_{direction.replace('-', '_')}"


def direction_of(stated: str | None, config: Config) -> str | None:
    if stated == "reverse":
        return config.direction and "-".join(reversed(config.direction.split("-")))
    return stated or config.direction


def parent_recipe(stated: Json, config: Config) -> Json | None:
    """None if the setting leaves a system with these keys as it is."""
    has_own_start = ("from", "members", "outputs", "checkpoint", "pretrained", "from_scratch")
    direction = direction_of(stated.get("direction"), config)
    if not direction or any(map(stated.get, has_own_start)):
        return None
    by_direction = config.pretrained
    model = by_direction.get(direction) if isinstance(by_direction, dict) else by_direction
    pretrained = model.stated() if isinstance(model, PretrainedRecipe) else model
    return {"direction": direction, "pretrained": pretrained} if pretrained else None
