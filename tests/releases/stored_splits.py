"""Store a project whose sets are held out of a memory, for later releases to open.

`python -m releases.stored_splits releases/held_out.tar.xz`, in tests/, at the release's commit.
"""

import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

from projects import TINY, Project


def held_out(corpus, role):
    return {"select": {"from": corpus, "hold_out": 20}, "role": role}


CONFIG = {
    **TINY,
    "budget": "demo",
    "direction": "en-fr",
    "corpora": {
        "notes": {"path": "notes.tsv"},
        "tune": held_out("notes", "dev"),
        "exam": held_out("notes", "test"),
        "repetitive": {"path": "repetitive.tsv"},
        "repeats": held_out("repetitive", "test"),
    },
}


def store(archive, folder):
    project = Project(folder).configure(CONFIG)
    project.write("notes.tsv", "".join(f"Line {n}.\tLigne {n}.\n" for n in range(200)))
    project.write("repetitive.tsv", "".join(f"Row {n}.\tRang {n}.\n" * 7 for n in range(100)))
    project.make("results/tables/mine.tsv", "results/corpora/repeats/imported.en")
    for curves in folder.glob("results/store/train/*/tensorboard"):
        shutil.rmtree(curves)
    with tarfile.open(archive, "w:xz") as tar:
        tar.add(folder, folder.name)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        store(Path(sys.argv[1]), Path(scratch, "project"))
