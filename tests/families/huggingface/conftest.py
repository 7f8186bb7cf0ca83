import shutil

import pytest

from tiny_pretrained import save_tiny

SYSTEMS = {
    "stock": {"direction": "en-fr", "pretrained": "./model"},
    "tuned": {"from": "stock", "train": ["notes"], "dev": ["tune"]},
}
# Random weights need a far higher rate than pretrained ones, and only their loss tells at first.
LEARNING = {"relative_lr": 0.03, "select": "loss"}


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory):
    """The folder of a model of this kind, which no test may change."""
    folder = tmp_path_factory.mktemp("models")
    return lambda kind: (
        folder / kind if (folder / kind).exists() else save_tiny(kind, folder / kind)
    )


@pytest.fixture(scope="session")
def adopting(tiny_model):
    """Gives a project the systems `stock` and `tuned`."""

    def configure(project, *layers, kind="t5", **keys):
        shutil.copytree(tiny_model(kind), project / "model")
        return project.tiny({"systems": SYSTEMS, "pretrained_training": LEARNING}, *layers, **keys)

    return configure
