"""The models, and the abstracts that both sides are given as raw files."""

from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple

from benchmarks.inputs import LANGS, STUDIES, built, public_plan, whole_pairs
from benchmarks.measuring import RESULTS, Setup
from mtadapt.config.schema.base import overlay
from mtadapt.encoding.symbols import UNK
from mtadapt.encoding.vocabulary import Vocabulary
from mtadapt.plan.plan import Plan
from mtadapt.store.files import Json, write_lines
from mtadapt.store.model_files import FILES

Pairs = list[tuple[str, str]]
TRAINING_TEXT, DEV_TEXTS = "medline", ("medline18_en2fr", "medline19_en2fr")
PAIRS_FOR_MEMORY = 3000
LONGEST = 128
"""In pieces. A plain script would cut what is longer."""


class Model(NamedTuple):
    name: str
    source: str
    pairs: int
    """To train on in one turn."""
    lines: int
    """To translate in one turn."""
    target: float = 1.3
    """For fine-tuning, as a ratio to the peer."""
    epochs: int = 1
    """Of several, the first is not timed, as a card captures its graphs in it."""


MODELS = {
    "cpu": [
        Model("t5_small", "google-t5/t5-small", 150, 80),
        # Both sides are bound by the same matrix products.
        Model("t5_base", "google-t5/t5-base", 60, 24, target=1),
    ],
    "gpu": [
        Model("t5_small", "google-t5/t5-small", 2400, 600, target=2, epochs=4),
        Model("t5_base", "google-t5/t5-base", 1600, 600, target=2, epochs=4),
    ],
}


def models(setup: Setup) -> list[Model]:
    return [model for model in MODELS[setup.device] if setup.model in (None, model.name)]


def config_of(model: Model, setup: Setup, *layers: Json) -> Json:
    """Its system `parent` is the model as it is published."""
    base = {
        "data": "none",
        "budget": "gpu" if setup.on_gpu else "laptop",
        "direction": "-".join(LANGS),
        "mirror": setup.mirror,
        "cleaning": {"language": False},
        "systems": {"parent": {"pretrained": model.source}},
    }
    return overlay(base, *layers)


def plan_of(model: Model, setup: Setup, *layers: Json) -> Plan:
    return Plan.load(config_of(model, setup, *layers), STUDIES, RESULTS)


def bundle_of(model: Model, setup: Setup) -> Path:
    plan = plan_of(model, setup)
    return built(plan, plan.models.model(plan.trained["parent"]))


def published_files(model: Model, setup: Setup) -> Path:
    plan = plan_of(model, setup)
    return built(plan, plan.pretrained.files(plan.trained["parent"])) / FILES


def training_pairs(model: Model, setup: Setup, count: int, seed: int = 0) -> Pairs:
    return Random(seed).sample(_spelt(model, setup, (TRAINING_TEXT,)), count)


def dev_pairs(model: Model, setup: Setup, count: int, turn: int = 0) -> Pairs:
    """Other ones in each turn. They are of dev sets, so that no setting is chosen on a test set."""
    pairs = _spelt(model, setup, DEV_TEXTS)
    shuffled = Random(0).sample(pairs, len(pairs))
    return [shuffled[n % len(pairs)] for n in range(turn * count, (turn + 1) * count)]


def written(pairs: Pairs, stem: Path) -> str:
    """As a corpus's `path`."""
    for lang, lines in zip(LANGS, zip(*pairs, strict=True), strict=True):
        write_lines(Path(f"{stem}.{lang}"), lines)
    return f"{stem}.{{lang}}"


@cache
def _spelt(model: Model, setup: Setup, names: tuple[str, ...]) -> Pairs:
    """The pairs that the model's own tokeniser keeps whole, so that both sides get the same ids."""
    plan, subwords = public_plan(setup.mirror), Vocabulary(bundle_of(model, setup))[LANGS[0]]

    def is_kept(text: str) -> bool:
        (ids,) = subwords.encode([text], "")
        return 4 < len(ids) <= LONGEST and UNK not in ids and subwords.decode(ids, "") == text

    pairs = ((pair[0], pair[1]) for name in names for pair in whole_pairs(plan, name, LANGS))
    return [pair for pair in dict.fromkeys(pairs) if all(map(is_kept, pair))]
