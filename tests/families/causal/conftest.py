import shutil

import pytest
import torch

from tiny_language_models import save_language_model

SYSTEMS = {
    "lm": {"direction": "en-fr", "pretrained": "./model"},
    "tuned": {"from": "lm", "train": ["notes"], "dev": ["tune"]},
}
# Random weights need a higher rate than pretrained ones, and only their loss tells at first.
LEARNING = {"relative_lr": 0.01, "select": "loss", "lora": {"rank": 2}}


@pytest.fixture(scope="session")
def with_language_model(tmp_path_factory):
    """Gives a project the systems `lm` and `tuned`. The weights are in bfloat16, as most are."""
    models = tmp_path_factory.mktemp("language_models")

    def configure(project, *layers, kind="llama", **keys):
        if not (models / kind).exists():
            save_language_model(kind, models / kind, torch.bfloat16)
        shutil.copytree(models / kind, project / "model")
        common = {"systems": SYSTEMS, "pretrained_training": LEARNING, "decode": {"beam": 1}}
        return project.tiny(common, *layers, **keys)

    return configure
