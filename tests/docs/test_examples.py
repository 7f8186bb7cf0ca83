"""Every config of the docs can be planned, and every command names what exists."""

import re
import shlex
import subprocess
from contextlib import chdir
from importlib.util import find_spec
from pathlib import Path

import pytest
import snakemake.cli
import yaml

from doc_pages import PAGES, blocks_of
from mtadapt.cli.main import _parse
from mtadapt.config.schema.base import overlay
from mtadapt.plan import targets
from projects import CHECKOUT

TUTORIAL = yaml.safe_load(blocks_of(CHECKOUT / "docs/tutorial.md")[0].text)
# What a page takes for granted, unless it shows a whole config.
USUAL = overlay(
    TUTORIAL,
    yaml.safe_load("""
    corpora:
      news: {path: "news.{lang}", domain: out}
      notes: {path: notes.tmx}
      reports: {path: reports.txt, langs: [fr]}
      tune: {path: tune.tsv, role: dev}
      exam: {path: "exam.{lang}", role: test}
      back: {translate: {from: [reports], with: reverse}}
    systems:
      reverse: {direction: fr-en, train: [news, notes], dev: [tune]}
    """),
)
PAPERS = {**TUTORIAL, "data": "demo"}
STARTS = {
    **dict.fromkeys(("README", "cluster", "data"), PAPERS),
    **dict.fromkeys(("lisn-biomedical", "lisn-news", "tencent"), PAPERS),
    "compare": yaml.safe_load(
        (CHECKOUT / "workflow/scripts/mtadapt/cli/templates/config.yaml").read_text()
    ),
    "checkpoints": overlay(
        {"data": "none", "direction": "de-en"},
        {"corpora": {name: USUAL["corpora"][name] for name in ("notes", "tune")}},
        {"corpora": {"reports": {"path": "reports.txt", "langs": ["de"]}}},
    ),
}
NAMES_FILES = {
    *("path", "ids", "alignment", "checkpoint", "dictionary", "bpe_codes", "model", "outputs"),
    *("references", "glossary", "comet"),
}


def files_named(value, is_named=False):
    if isinstance(value, dict):
        for key, nested in value.items():
            yield from files_named(nested, is_named or key in NAMES_FILES)
    elif isinstance(value, list):
        for nested in value:
            yield from files_named(nested, is_named)
    elif is_named and isinstance(value, str):
        for lang in ("en", "fr", "de", "zh", "pt"):
            yield value.replace("{lang}", lang).replace("*", "1")


def with_block(config, block):
    """A block's entry for a system or a corpus replaces the usual one."""
    if "data" in block:
        return block
    kept = {
        key: {name: recipe for name, recipe in value.items() if name not in block.get(key, ())}
        for key, value in config.items()
        if key in ("corpora", "systems")
    }
    return overlay(config | kept, block)


def planned(project, config):
    for name in files_named(config):
        project.write(name, f"A stand-in for {name}.\n")
        if name.endswith("checkpoints/model.ckpt"):
            project.write(f"{Path(name).parent.parent}/hparams.yaml", "pretrained_model: a/b\n")
    if config["data"] == "full":
        project.supply_full_data()
    if "evidence" in config.get("studies", ()):
        project.supply_postgresql()
    project.config = config
    return project.plan()


def check_config(project, config, block):
    plan = planned(project, config)
    for name in block.get("tables", ()):
        targets.resolve(plan, f"tables/{name}.tsv")
    for name in block.get("corpora", ()):
        targets.resolve(plan, f"corpora/{name}/lines.tsv")
    for name in block.get("systems", ()):
        plan.systems.get(name, "the docs")


def commands_in(script):
    """Bash expands the braces."""
    for line in script.replace("\\\n", " ").splitlines():
        for command in re.split(r" && | \| ", re.sub(r"\s+# .*", "", line)):
            if re.match(r"(\w+=\S+ )?(mtadapt|snakemake|make|python -m) ", command):
                spelt = subprocess.check_output(
                    ["bash", "-c", f"printf '%q ' {command}"], text=True
                )
                yield shlex.split(re.sub(r"^(\w+=\S+ |python -m )", "", spelt))


def check_command(project, config, words):
    program, *rest = words
    if program == "make":
        subprocess.run([*words, "--dry-run"], cwd=CHECKOUT, check=True, capture_output=True)
    elif program == "snakemake" or words[:2] == ["mtadapt", "run"]:
        passed = rest[1:] if program == "mtadapt" else rest
        options = snakemake.cli.get_argument_parser().parse_args(passed)
        given = {**snakemake.cli.parse_config(options.config), "mirror": None}
        plan = planned(project, given if "data" in given else config)
        for target in options.targets or ():
            targets.resolve(plan, target.removeprefix("results/"))
    elif program == "mtadapt":
        system = getattr(_parse(rest), "system", ".")
        if system != ".":
            planned(project, config).systems.get(system, "the docs")
    else:
        assert find_spec(program), program


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_a_pages_configs_and_commands_are_valid(project, page):
    config = STARTS.get(page.stem, USUAL)
    with chdir(project.folder):
        for block in blocks_of(page):
            if block.language == "yaml":
                shown = yaml.safe_load(block.text)
                config = overlay(config, shown) if block.file else with_block(config, shown)
                check_config(project, config, shown)
            elif block.file:
                project.write(block.file, block.text)
            elif block.language == "sh":
                for words in commands_in(block.text):
                    check_command(project, config, words)
