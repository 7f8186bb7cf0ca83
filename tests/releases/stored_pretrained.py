"""Store a project with a pretrained parent, and its exports, for later releases to open.

`python -m releases.stored_pretrained releases/pretrained.tar.xz`, in tests/, at the release's
commit.
"""

from projects import OFFLINE
from releases import archiving
from tiny_pretrained import save_tiny

CONFIG = {
    **OFFLINE,
    "budget": "demo",
    "direction": "en-fr",
    # The parent's weights are random, so it needs a far higher rate than a real one.
    "pretrained_training": {
        "relative_lr": 0.03,
        "max_updates": 700,
        "validate_every": 350,
        "batch_tokens": 600,
    },
    "resources": {"shards": 1},
    "corpora": {
        "notes": {"path": "notes.{lang}"},
        "tune": {"path": "tune.{lang}", "role": "dev"},
        "exam": {"path": "exam.{lang}", "role": "test"},
    },
    "systems": {
        "stock": {"pretrained": "./model"},
        "tuned": {"from": "stock", "train": ["notes"], "dev": ["tune"], "tags": ["domain"]},
        "light": {
            "from": "tuned",
            "training": {"lora": {"rank": 2}, "max_updates": 20, "validate_every": 10},
        },
        "primed": {
            "from": "tuned",
            "training": {"max_updates": 200, "validate_every": 100},
            "priming": {"m": 1, "retriever": "fuzzy"},
            "decode": {"min_sim": 0.6},
        },
        "pair": {"members": ["tuned", "light"]},
    },
    "tables": {"mine": {"systems": ["tuned", "light", "primed", "pair"], "tests": ["exam"]}},
}


def build(project):
    save_tiny("t5", project / "model")
    archiving.build_table(project, training_documents=100)


if __name__ == "__main__":
    archiving.store(CONFIG, build, exported=("tuned", "primed"))
