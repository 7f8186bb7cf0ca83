"""Random histories of edits, kills and damage. MTADAPT_HISTORIES=200 runs that many."""

import json
import os
import shutil
import zipfile
from pathlib import Path
from random import Random

import pytest

from forked import run_mtadapt, run_snakemake, updated_runs
from mtadapt.store.digests import sha256_of
from projects import Project

TABLE = "results/tables/mine.tsv"
SYSTEMS = ("mine", "child")
START = {
    "systems": {"child": {"from": "mine"}},
    "tables": {"mine": {"systems": list(SYSTEMS)}},
    "training": {"select": "loss"},
    "decode": {"beam": 2},
}
EDITS = [
    *({"systems": {name: {"training": {"max_updates": n}}}} for name in SYSTEMS for n in (6, 7)),
    *({"decode": {"beam": beam}} for beam in (1, 2)),
    *({"corpora": {"exam": {"section": section}}} for section in ("US", "ABS")),
]
FILES = [f"{name}.{lang}" for name in ("notes", "tune", "exam") for lang in ("en", "fr")]
EVENTS = 5


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("start"))
    project.tiny(START)
    for name in FILES[2:]:
        project.write(name, "".join(f"{line}\n" for line in project.lines(name)[:4]))
    project.make(TABLE)
    return project


@pytest.fixture(scope="module")
def clean_builds():
    return {}


class History:
    def __init__(self, project, seed):
        self.project, self.random = project, Random(seed)
        self.finished = {}
        self._note_finished()

    def edit_config(self):
        self.project.configure(self.random.choice(EDITS))

    def edit_corpus(self):
        """Either undoes the other, and the file keeps its size and its time."""
        path = self.project / self.random.choice(["notes.fr", "exam.en", "exam.fr"])
        before, (first, rest) = path.stat(), path.read_text().split("\n", 1)
        path.write_text(f"{first.swapcase()}\n{rest}")
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))

    def dry_run(self):
        run_snakemake(self.project, TABLE, "-n")

    def kill(self):
        self.random.choice([self.edit_config, self.edit_corpus, self.truncate])()
        self.run(kill_at=self.random.randint(1, 30))

    def delete(self):
        self._any_file().unlink()

    def truncate(self):
        path = self._any_file()
        if path.is_file():
            os.truncate(path, int(path.stat().st_size * self.random.choice([0, 0.5, 0.9])))

    def prune(self):
        plan = self.project.plan()
        defined = {plan.models.model(plan.trained[name]).folder.name for name in SYSTEMS}
        intact = self._intact()
        run_mtadapt(self.project, "prune", "--delete")
        assert self._intact() >= intact & defined

    def run(self, kill_at=None):
        intact = self._intact()
        run_snakemake(self.project, TABLE, kill_at=kill_at)
        assert not updated_runs(self.project) & intact
        self._note_finished()

    def _any_file(self):
        results = self.project / "results"
        files = [
            path
            for path in sorted(results.rglob("*"))
            if not path.is_dir()
            and not {"logs", "tensorboard"} & set(path.relative_to(results).parts)
        ]
        of_models = [path for path in files if path.suffix == ".pt"]
        return self.random.choice(of_models if of_models and self.random.random() < 0.2 else files)

    def _note_finished(self):
        for path in self.project.folder.glob("results/store/train/*/model.pt"):
            if path.with_name(".finished.json").exists() and zipfile.is_zipfile(path):
                self.finished[path] = sha256_of(path)

    def _intact(self):
        there = filter(Path.exists, self.finished)
        return {path.parent.name for path in there if sha256_of(path) == self.finished[path]}


def outcome(project):
    rows = [{k: v for k, v in row.items() if k != "hours"} for row in project.table(TABLE)]
    return rows, [project.lines(f"results/translations/{name}/exam.txt") for name in SYSTEMS]


@pytest.mark.parametrize("seed", range(int(os.environ.get("MTADAPT_HISTORIES", "4"))))
def test_any_history_ends_as_a_clean_build_does(start, clean_builds, tmp_path, seed):
    project = Project(shutil.copytree(start.folder, tmp_path / "used", symlinks=True))
    history = History(project.configure(start.config), seed)
    events = ["edit_config", "edit_corpus", "dry_run", "kill", "delete", "truncate", "prune", "run"]
    for event in history.random.choices(events, [3, 2, 1, 2, 3, 3, 1, 0.5], k=EVENTS):
        print(event)
        getattr(history, event)()
    history.run()

    state = json.dumps([project.config, *map(project.lines, FILES)], sort_keys=True)
    if state not in clean_builds:
        clean = Project(tmp_path / "clean").configure(project.config)
        for name in FILES:
            shutil.copy(project / name, clean / name)
        clean.make(TABLE)
        clean_builds[state] = outcome(clean)
    assert outcome(project) == clean_builds[state]
