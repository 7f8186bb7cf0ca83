"""A working directory with a config, driven through Snakemake or step by step."""

import copy
import io
import json
import os
import subprocess
import sys
import time
import zipfile
from contextlib import chdir
from pathlib import Path

import yaml

from mtadapt.cli.describing import describe
from mtadapt.config.locations import locations
from mtadapt.config.schema.base import overlay
from mtadapt.config.schema.corpora import CorpusRecipe
from mtadapt.config.yaml_files import read_yaml
from mtadapt.corpora.corpus import Corpus
from mtadapt.demo.grammar import Grammar
from mtadapt.exporting.runnable import write_export
from mtadapt.models.bundle import Bundle
from mtadapt.plan import targets
from mtadapt.plan.plan import Plan
from mtadapt.stages.corpora import LearnLanguageIdSpec
from mtadapt.steps.runner import run_step
from mtadapt.store.artefacts import with_upstream
from mtadapt.store.jobs import Job
from mtadapt.store.links import link_text, points_at
from prerequisites import needs

CHECKOUT = Path(__file__).resolve().parent.parent
SHARED_DATA = CHECKOUT.parent / "shared" / "data"
needs_real_corpora = needs(SHARED_DATA.is_dir(), "the real corpora in ../shared/data")

SUPPLIED = {
    name: CorpusRecipe(**recipe)
    for name, recipe in read_yaml(CHECKOUT / "studies/data/full.yaml")["corpora"].items()
    if "obtain" in recipe
}

# With the collector set as in our own jobs, it starts sooner.
SNAKEMAKE = """
import atexit, gc
gc.set_threshold(10_000)
atexit.register(gc.freeze)
from snakemake.cli import main
main()
"""
OFFLINE = {"data": "none", "budget": "demo", "cleaning": {"language": False}}
# Also where a test runs on a GPU.
FLOAT32 = {"resources": {"mixed_precision": False}}
TINY = {
    **OFFLINE,
    **FLOAT32,
    "subwords": {"size": 400},
    "architectures": {"base": {"encoder_layers": 1, "width": 16, "feed_forward": 16, "heads": 2}},
    "training": {"max_updates": 6, "validate_every": 3, "batch_tokens": 200, "warmup_updates": 5},
    "corpora": {
        "notes": {"path": "notes.{lang}", "langs": ["en", "fr"]},
        "tune": {"path": "tune.{lang}", "langs": ["en", "fr"], "role": "dev"},
        "exam": {"path": "exam.{lang}", "langs": ["en", "fr"], "role": "test"},
    },
    "systems": {"mine": {"direction": "en-fr", "train": ["notes"], "dev": ["tune"]}},
    "tables": {"mine": {"systems": ["mine"], "tests": ["exam"]}},
}


def synthetic(topic, documents, seed, langs=("en", "fr"), rare_terms=False, **keys):
    recipe = {"topic": topic, "documents": documents, "seed": seed, "rare_terms": rare_terms}
    return {"synthetic": recipe, "langs": list(langs), **keys}


def texts(segments):
    return [segment.texts for segment in segments]


def inner(translator):
    """The sentence translator behind what `mtadapt.load` gives."""
    return translator.model


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


class Project:
    def __init__(self, folder):
        self.folder = folder
        self.config = {}
        folder.mkdir(parents=True, exist_ok=True)

    def __truediv__(self, path):
        return self.folder / path

    def configure(self, *layers, **keys):
        self.config = copy.deepcopy(overlay(self.config, *layers, keys))
        self.write("config.yaml", yaml.safe_dump(self.config, sort_keys=False))
        return self

    def tiny(self, *layers, **keys):
        """One system that trains in a moment, on plain files of synthetic text."""
        for name, seed, documents in (("notes", 1, 40), ("tune", 2, 1), ("exam", 3, 1)):
            self.write_sample(name, seed, documents)
        return self.configure(TINY, *layers, **keys)

    def supply_postgresql(self):
        """Stand-ins for the files that the study `evidence` asks its user for."""
        for name in ("memory", "dev", "test"):
            for lang in ("en", "fr"):
                self.write(f"postgresql/{name}.{lang}", "A stand-in.\n")

    def supply_full_data(self, but=()):
        """Stand-ins for the files of `data: full` that a user must obtain."""
        for name in SUPPLIED.keys() - but:
            for location in locations(SUPPLIED[name], name):
                self.write(location.replace("*", "1_"), f"A stand-in for {location}.\n")
        return self

    def write_sample(self, name, seed, documents):
        grammar = Grammar("general")
        blocks = [block for n in range(documents) for block in grammar.document(seed, n).blocks]
        for lang in ("en", "fr"):
            self.write(
                f"{name}.{lang}", "".join(f"{s[lang]}\n" for b in blocks for s in b.sentences)
            )

    def write(self, name, content):
        (self / name).parent.mkdir(parents=True, exist_ok=True)
        (self / name).write_bytes(content.encode() if isinstance(content, str) else content)

    def lines(self, path):
        return (self / path).read_bytes().decode().split("\n")[:-1]

    def json(self, path):
        return json.loads((self / path).read_bytes())

    def table(self, path):
        header, *rows = (line.split("\t") for line in self.lines(path))
        return [dict(zip(header, row, strict=True)) for row in rows]

    def plan(self):
        with chdir(self.folder):
            return Plan.load(self.config, CHECKOUT / "studies", self / "results")

    def build(self, target, last_step=True):
        """Make a target's artefacts in this process, without Snakemake. Returns its stored file."""
        with chdir(self.folder):
            plan = self.plan()
            file = targets.resolve(plan, target).file
            plan.store.write_spec(file.artefact)
            _run_steps(plan, with_upstream([file.artefact])[: None if last_step else -1])
        return file.path

    def bundle(self, system):
        return Bundle.open(self.build(f"models/{system}/bundle.json").parent)

    def manifest(self, system):
        return self.json(self.build(f"models/{system}/bundle.json"))

    def make(self, *names):
        """Leave what `snakemake` would, links and all, without a process for each step."""

        def link(name):
            target, path = targets.resolve(plan, name), plan.results / name
            if not points_at(path, target.file.path):
                _run_steps(plan, with_upstream([target.file.artefact]))
                for companion in target.companions:
                    link(companion)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.unlink(missing_ok=True)
                path.symlink_to(link_text(path, target.file.path))

        with chdir(self.folder):
            plan = self.plan()
            for name in names:
                link(name.removeprefix("results/"))

    def export(self, system, folder):
        """In this process, which has torch already."""
        with chdir(self.folder):
            write_export(describe(self.plan(), system, None), folder)

    def segments(self, corpus, cleaned=False):
        file = "cleaned_lines.tsv" if cleaned else "lines.tsv"
        return list(Corpus(self.build(f"corpora/{corpus}/{file}").parent).segments())

    def read(self, files, **keys):
        """Write these files, and import the first, or the pair that it starts, as `text`."""
        for name, content in files.items():
            self.write(name, content)
        path = next(iter(files)).replace(".en", ".{lang}")
        self.configure(OFFLINE, corpora={"text": {"path": path, "langs": ["en", "fr"], **keys}})
        return self.segments("text")

    def snakemake_command(self, *arguments):
        where = ["--snakefile", CHECKOUT / "Snakefile"]
        return [sys.executable, "-c", SNAKEMAKE, *arguments, *where]

    def snakemake(self, *arguments, fails=False, **options):
        return self._run(self.snakemake_command(*arguments, "--cores", "2"), fails, **options)

    def mtadapt(self, *arguments, fails=False, **options):
        return self._run([sys.executable, "-m", "mtadapt", *arguments], fails, **options)

    def translate(self, *arguments, **options):
        """Without what standard error tells a reviewer."""
        self.mtadapt("translate", *arguments, "--output", "translated.txt", **options)
        return (self / "translated.txt").read_text()

    def python(self, *arguments, fails=False, **options):
        return self._run([sys.executable, *arguments], fails, **options)

    def _run(self, command, fails, timeout=900, **options):
        result = subprocess.run(
            command,
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=timeout,
            check=False,
            **options,
        )
        assert bool(result.returncode) == fails, result.stdout[-4000:]
        assert "Traceback" not in result.stdout, result.stdout[-4000:]
        return result.stdout


def _run_steps(plan, artefacts):
    for artefact in artefacts:
        if not artefact.manifest.exists():
            plan.store.write_spec(artefact)
            if isinstance(artefact.spec, LearnLanguageIdSpec):
                # fastText trains from uninitialised memory, which only a new process has clean.
                step = ["-m", "mtadapt", "step", artefact.manifest, "--log", os.devnull]
                subprocess.run([sys.executable, *step], check=True)
            else:
                run_step(Job(artefact.folder))


def wait_until(condition, seconds=240):
    """The bound only stops a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.1)
    return value
