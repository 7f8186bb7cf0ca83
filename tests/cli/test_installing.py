"""The built wheel outside the checkout, and the workflow as a Snakemake module."""

import os
import re
import zipfile
from collections import defaultdict
from importlib import metadata

import pytest
import yaml

from projects import CHECKOUT, TINY, Project
from tiny_pretrained import save_tiny


@pytest.fixture(scope="module")
def site_packages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    Project(CHECKOUT).python("-m", "hatchling", "build", "--target", "wheel", "--directory", folder)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder / "site-packages")
    return folder / "site-packages"


@pytest.fixture
def installed(site_packages):
    return {"env": {**os.environ, "PYTHONPATH": str(site_packages)}}


def test_the_extra_all_names_every_extra_that_a_command_may_ask_for(site_packages):
    (wheel,) = metadata.distributions(path=[str(site_packages)])
    by_extra = defaultdict(set)
    for requirement in wheel.requires:
        name, _, extra = requirement.partition("; extra == ")
        by_extra[extra.strip("'")].add(name)
    assert set().union(*by_extra.values()) == by_extra[""] | by_extra["all"]
    assert wheel.version == yaml.safe_load((CHECKOUT / "CITATION.cff").read_text())["version"]


def test_init_a_table_and_translate_from_the_wheel(project, site_packages, installed):
    project.mtadapt("init", **installed)
    for name, seed, documents in (("general", 1, 40), ("in_domain", 2, 40)):
        project.write_sample(name, seed, documents)
    config = (project / "config.yaml").read_text()
    assert len(config.splitlines()) <= 20
    config = yaml.safe_load(
        config.replace("de-fr", "en-fr").replace("hold_out: ", "hold_out: 9} } #")
    )
    del config["corpora"]["monolingual"]
    small = {key: TINY[key] for key in ("cleaning", "subwords", "architectures", "training")}
    project.configure(config, small, tables={"compare": {"systems": ["baseline"]}})
    printed = project.mtadapt("run", "results/tables/compare.tsv", "-p", **installed)
    (package,) = project.folder.glob(".snakemake/mtadapt/*/mtadapt")
    assert package.resolve() == site_packages / "mtadapt" and str(package.parent) in printed
    assert str(CHECKOUT / "workflow") not in printed
    assert project.table("results/tables/compare.tsv")[0]["id"] == "baseline"
    source = project.build("corpora/test/imported.en")
    translated = project.translate("baseline", source, "--lines", **installed)
    assert translated == (project / "results/translations/baseline/test.txt").read_text()


def test_the_projects_own_profile_steers_its_jobs(project, installed):
    project.mtadapt("init", **installed)
    project.tiny().write("slurm/site.yaml", "gpu_partition: ours\n")
    assert "slurm_partition=ours" in project.mtadapt(
        "run", "-np", "--profile", "slurm", **installed
    )


def test_init_overwrites_nothing(project):
    project.write("config.yaml", "mine")
    assert "`mtadapt init` writes it" in project.mtadapt("run", "--profile=slurm", fails=True)
    project.mtadapt("init")
    project.write("slurm/site.yaml", "mine too")
    assert "there is already config.yaml" in project.mtadapt("init", fails=True)
    kept = [(project / name).read_text() for name in ("config.yaml", "slurm/site.yaml")]
    assert kept == ["mine", "mine too"]


def test_a_conda_job_sees_the_package_but_not_its_neighbours(project, installed):
    script = (
        "from mtadapt.wiring.run import Run; print(Run('', 1, 0, False, None).command(True, False))"
    )
    project.python("-c", script, **installed)
    assert [path.name for path in project.folder.glob(".snakemake/mtadapt/*/*")] == ["mtadapt"]


@pytest.fixture
def without_fairseq(project, site_packages):
    project.write("hidden/sitecustomize.py", "import sys; sys.modules['fairseq'] = None")
    # Nor is the doctor to find this machine's cluster.
    project.write("hidden/scontrol", "#!/bin/sh\nexit 1\n")
    (project / "hidden/scontrol").chmod(0o755)
    paths = {"PYTHONPATH": site_packages, "PATH": os.environ["PATH"]}
    return {"env": os.environ | {name: f"{project / 'hidden'}:{paths[name]}" for name in paths}}


def test_a_pretrained_model_needs_no_fairseq(project, without_fairseq):
    stock = {"direction": "en-fr", "pretrained": str(save_tiny("t5", project / "t5"))}
    project.tiny(systems={"stock": stock, "mine": {"from": "stock"}})
    assert "fairseq is missing" not in project.mtadapt("doctor", **without_fairseq)
    project.mtadapt("run", "results/tables/mine.tsv", "--cores=2", **without_fairseq)
    assert project.table("results/tables/mine.tsv")[0]["id"] == "mine"


def test_without_fairseq_the_message_is_the_readmes_line(project, without_fairseq):
    advice = project.tiny().mtadapt("doctor", fails=True, **without_fairseq)
    assert len(re.findall("FAIL +packages +fairseq is missing", advice)) == 1
    printed = project.mtadapt("run", fails=True, **without_fairseq)
    line = printed.rpartition("fairseq is missing. Run: ")[2].splitlines()[0]
    assert line.startswith("pip install --no-deps")
    assert line in (CHECKOUT / "README.md").read_text()
    assert not list(project.folder.glob("results/store/import/*/corpus.json"))


def test_another_workflow_uses_ours_as_a_module(project, installed):
    project.tiny().write("config.yaml", yaml.safe_dump({"mt": project.config, "other": 1}))
    project.write(
        "Snakefile",
        """
from mtadapt.installation import SNAKEFILE

configfile: "config.yaml"

module mt:
    snakefile: SNAKEFILE
    config: config["mt"]
    pathvars:
        results="out/mt"

use rule * from mt exclude all as mt_*

use rule train from mt as mt_train with:
    threads: 2

rule count:
    default_target: True
    input: "out/mt/tables/mine.tsv"
    output: "rows.txt"
    shell: "wc -l < {input} > {output}"
""",
    )
    printed = project.python("-m", "snakemake", "--cores", "2", "-p", **installed)
    assert re.search(r"train/mine-.* --threads 2$", printed, re.MULTILINE)
    assert project.lines("rows.txt") == ["2"]
    assert not (project / "results").exists()
    assert "Nothing to be done" in project.python("-m", "snakemake", "--cores", "2", **installed)
