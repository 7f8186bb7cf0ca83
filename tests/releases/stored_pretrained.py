"""Store a project with a pretrained parent, and its exports, for later releases to open.

`python -m releases.stored_pretrained releases/pretrained.tar.xz`, in tests/, at the release's
commit.
"""

import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

from projects import OFFLINE, Project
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
EXPORTED = ("tuned", "primed")


def store(archive, scratch):
    project = Project(scratch / "project").configure(CONFIG)
    save_tiny("t5", project / "model")
    for name, seed, documents in (("notes", 1, 100), ("tune", 2, 2), ("exam", 3, 3)):
        project.write_sample(name, seed, documents)
    project.snakemake("results/tables/mine.tsv")
    for system in EXPORTED:
        project.mtadapt("export", system, scratch / f"export_{system}")
        # What is opened is the export's data, with the code of the later release.
        shutil.rmtree(scratch / f"export_{system}" / "mtadapt")
    for pattern in (".snakemake", "results/logs", "results/store/train/*/tensorboard"):
        for folder in project.folder.glob(pattern):
            shutil.rmtree(folder)
    with tarfile.open(archive, "w:xz") as tar:
        for folder in sorted(scratch.iterdir()):
            tar.add(folder, folder.name)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        store(Path(sys.argv[1]), Path(folder))
