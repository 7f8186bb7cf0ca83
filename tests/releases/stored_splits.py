"""Store a project whose sets are held out of a memory, for later releases to open.

`python -m releases.stored_splits releases/held_out.tar.xz`, in tests/, at the release's commit.
"""

from projects import TINY
from releases import archiving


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


def build(project):
    project.write("notes.tsv", "".join(f"Line {n}.\tLigne {n}.\n" for n in range(200)))
    project.write("repetitive.tsv", "".join(f"Row {n}.\tRang {n}.\n" * 7 for n in range(100)))
    project.make("results/tables/mine.tsv", "results/corpora/repeats/imported.en")


if __name__ == "__main__":
    archiving.store(CONFIG, build)
