"""Opening a project that was trained when a config without a `budget` meant `demo`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from mtadapt.config.layers import Layers
from mtadapt.store.artefacts import SPEC
from mtadapt.store.files import readable_manifest

STATE_A_BUDGET = (
    "The config states no `budget`, and the stored models have that of the demo, which is too "
    "small for real text. Add `budget: laptop` to train them properly, or else `budget: demo`."
)


def keeps_demo_budget(config: Mapping[str, Any], layers: Layers, store: Path) -> bool:
    """Whether the stored models would be lost from view under today's default."""
    if config.get("budget") is not None or layers.user.budget == "demo":
        return False
    specs = (readable_manifest(path.with_name(SPEC)) for path in store.glob("train/*/bundle.json"))
    contexts = [spec["context"] for spec in specs if spec]
    on_this_data = [context for context in contexts if context["data"] == layers.user.data]
    # Only those releases had the precision in a job's context.
    has_earlier_run = any("mixed_precision" in context for context in on_this_data)
    return has_earlier_run and all(context["budget"] == "demo" for context in on_this_data)
