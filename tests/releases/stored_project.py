"""Store a small project and an export, for later releases to open.

`python -m releases.stored_project releases/format_N.tar.xz`, in tests/, at the release's commit.
"""

import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

from projects import OFFLINE, Project, synthetic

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
EXPORTED = ("int8", "primed")


def store(archive, scratch):
    project = Project(scratch / "project").configure(CONFIG)
    for name, seed, documents in (("notes", 1, 150), ("tune", 2, 2), ("exam", 3, 3)):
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
