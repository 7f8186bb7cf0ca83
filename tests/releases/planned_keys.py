"""The key of every artefact that the built-in studies plan.

`python -m releases.planned_keys`, in tests/, writes them to keys.json. A key that changes there
makes users' jobs run again, which is right only to correct a wrong result.
"""

import json
import tempfile
from collections import defaultdict
from contextlib import chdir
from pathlib import Path
from unittest import mock

from mtadapt.plan import targets
from projects import OFFLINE, Project, synthetic

FILE = Path(__file__).with_name("keys.json")
BUDGETS = ("demo", "laptop", "gpu", "paper")
READY_STUDY = {
    **OFFLINE,
    "studies": ["compare"],
    "direction": "en-fr",
    "corpora": {
        "general": synthetic("general", 80, 1),
        "in_domain": synthetic("medical", 100, 2, format="blocks"),
        "monolingual": synthetic("medical", 10, 3, ["fr"]),
        "dev": {"select": {"from": "in_domain", "hold_out": 15}},
        "test": {"select": {"from": "in_domain", "hold_out": 50}},
    },
}
# What a user can write, and no study does.
OWN_SYSTEMS = {
    "data": "none",
    "budget": "demo",
    "direction": "en-fr",
    "cleaning": {"max_words": None, "max_ratio": 2, "count": "tokens"},
    "corpora": {
        "notes": {"path": "docs/*.{lang}", "id_pattern": r"\d+", "encoding": "cp1252"},
        "rows": {"path": "rows.csv", "columns": {"en": 1, "fr": "B"}, "where": {3: "x"}},
        "tune": {"path": "tune.tsv", "role": "dev", "quoted": False, "protected_ids": "ids"},
        "exam": {"path": "exam.tmx", "role": "test", "section": "RES"},
        "papers": {"path": "docs/*.{lang}", "align": True, "cleaning": {"min_similarity": 0.5}},
        "changed": {
            "select": {"from": "rows"},
            "transform": "mine.py:own",
            "cleaning": {"filters": ["mine.py:own"]},
        },
        "sampled": {"translate": {"from": ["rows"], "with": "stock", "sampling": {"top_k": 5}}},
    },
    "metrics": {"own": {"function": "mine.py:own"}},
    "vocabularies": {
        "theirs": {"dictionary": {"en": "dict.en", "fr": "dict.fr"}, "bpe_codes": "codes"}
    },
    "systems": {
        "stock": {"checkpoint": "stock.pt", "vocabulary": "theirs", "decode": {"int8": True}},
        "tuned": {
            "from": "stock",
            "train": ["notes", "sampled"],
            "dev": ["tune"],
            "weights": {"notes": 2},
            "seeds": [1, 2],
            "training": {"patience": None, "fairseq": {"weight-decay": 0.1, "fp16": False}},
        },
        "adapted": {"from": "tuned", "adapt": {"to": "exam", "min_sim": 0}, "seeds": []},
        "by_meaning": {"like": "adapted", "adapt": {"retriever": "maker/embedder"}},
        "termed": {"like": "tuned", "decode": {"glossary": "rows.csv"}},
        "after_winner": {"from": "beams_winner", "train": ["changed"]},
        "rival": {"outputs": {"exam": "rival"}},
    },
    "tables": {
        "mine": {"systems": ["stock", "tuned", "adapted", "rival"], "tests": ["exam"]},
        "judged": {
            "systems": ["termed", "beams_winner", "after_winner"],
            "tests": ["exam"],
            "metrics": ["terms", "own", "comet"],
        },
        "beams": {
            "sweep": {"system": "tuned", "setting": "decode.beam", "values": [1, 8]},
            "tests": ["tune"],
        },
    },
}
PROMPTED = {
    **OFFLINE,
    "studies": ["prompting"],
    "direction": "en-fr",
    "corpora": {
        "memory": synthetic("medical", 20, 1),
        "test": synthetic("medical", 2, 2),
        "relabelled": {"translate": {"from": ["memory"], "with": "remote", "forward": True}},
    },
    "systems": {
        "lm_terms": {"decode": {"glossary": "rows.csv", "sentences_before": 2}},
        "remote": {"endpoint": {"url": "http://127.0.0.1:8000/v1", "model": "model"}},
    },
    "tables": {"served": {"systems": ["remote"], "tests": ["test"]}},
}
DISTILLED = {
    **OFFLINE,
    "studies": ["distillation"],
    "direction": "en-fr",
    "corpora": {
        name: synthetic("medical", 2, seed)
        for seed, name in enumerate(("memory", "sources", "dev", "test"))
    },
}
OWN_FILES = (
    *("docs/1.en", "docs/1.fr", "docs/2.en", "docs/2.fr", "rows.csv", "tune.tsv", "exam.tmx"),
    *("ids", "dict.en", "dict.fr", "codes", "stock.pt", "rival"),
)
CONFIGS = {
    **{
        f"{data}, {budget}": {"data": data, "budget": budget}
        for data in ("demo", "public", "full")
        for budget in BUDGETS
    },
    **{f"compare, {budget}": {**READY_STUDY, "budget": budget} for budget in BUDGETS},
    "own systems": OWN_SYSTEMS,
    "compare, pretrained": {**READY_STUDY, "budget": "laptop", "pretrained": "maker/model"},
    "prompted": PROMPTED,
    "distilled": DISTILLED,
}


def planned(folder, config):
    """Every artefact behind any target."""
    project = Project(folder).supply_full_data()
    for name in OWN_FILES:
        project.write(name, f"A stand-in for {name}.\n")
    project.write("mine.py", "def own(*texts):\n    return True\n")
    plan = project.configure(config).plan()
    names = ["report.html", "audit.html", "scores.tsv", "cleaning.tsv"]
    for name, system in plan.trained.items():
        names += [f"models/{name}/train.{system.langs[0]}"] if system.is_trained_here else []
    for layout in plan.layouts.values():
        names += [f"priming/{e.stem}.bands.tsv" for e in layout.evaluations if e.is_primed]
    # The report's key says whether Graphviz is installed.
    with chdir(folder), mock.patch("shutil.which", return_value="dot"):
        for name in names:
            targets.resolve(plan, name)
    return list(plan.store)


def by_stage(artefacts):
    keys = defaultdict(list)
    for artefact in artefacts:
        keys[artefact.folder.parent.name].append(artefact.key)
    return {stage: " ".join(sorted(keys[stage])) for stage in sorted(keys)}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        found = {
            title: by_stage(planned(Path(scratch, title), config))
            for title, config in CONFIGS.items()
        }
    FILE.write_text(json.dumps(found, indent=1) + "\n")
