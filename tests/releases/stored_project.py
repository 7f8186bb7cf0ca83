"""Store a small project and an export, for later releases to open.

`python -m releases.stored_project releases/format_N.tar.xz`, in tests/, at the release's commit.
"""

from projects import OFFLINE, synthetic
from releases import archiving

CONFIG = {
    **OFFLINE,
    "direction": "en-fr",
    "subwords": {"size": 420},
    "architectures": {
        "base": {"encoder_layers": 1, "width": 32, "feed_forward": 32, "heads": 2},
        "hybrid": {"encoder_layers": 1, "width": 32, "feed_forward": 32, "chunk_size": 8},
    },
    "training": {"max_updates": 900, "validate_every": 450, "lr": 0.01},
    "fine_tuning": {"max_updates": 200, "validate_every": 100},
    "resources": {"shards": 1, "mixed_precision": False},
    "corpora": {
        "notes": {"path": "notes.{lang}"},
        "tune": {"path": "tune.{lang}", "role": "dev"},
        "exam": {"path": "exam.{lang}", "role": "test"},
        "english": synthetic("general", 5, 4, ["en"]),
        "made": {"translate": {"from": ["english"], "with": "base", "forward": True}},
    },
    "systems": {
        "base": {"train": ["notes"], "dev": ["tune"], "tags": ["domain", "section"]},
        "int8": {"like": "base", "decode": {"int8": True}},
        "hybrid": {"like": "base", "architecture": "hybrid"},
        "pair": {"members": ["base", "hybrid"]},
        "primed": {"from": "base", "train": ["notes", "made"], "priming": {"k": 2}},
    },
    "tables": {
        "mine": {"systems": ["base", "int8", "hybrid", "pair", "primed"], "tests": ["exam"]}
    },
}


def build(project):
    archiving.build_table(project, training_documents=150)


if __name__ == "__main__":
    archiving.store(CONFIG, build, exported=("int8", "primed"))
