"""Which budget a config gets, and what is said when it is too small."""

import pytest

from forked import run_snakemake

MEMORY = {"memory": {"path": "memory.tsv", "langs": ["en", "fr"]}}


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        ({}, "demo"),
        ({"budget": None}, "demo"),
        ({"corpora": MEMORY}, "laptop"),
        ({"data": "none"}, "laptop"),
        ({"data": "public", "budget": None}, "laptop"),
        ({"data": "none", "corpora": MEMORY, "budget": "demo"}, "demo"),
    ],
)
def test_real_text_never_gets_the_demos_budget_unasked(project, config, expected):
    project.write("memory.tsv", "A line.\tUne ligne.\n")
    assert project.configure(config, studies=[]).plan().layers.user.budget == expected


def test_a_budget_that_leaves_most_text_unseen_says_so_before_training(project, caplog):
    target = "results/models/mine/model.pt"
    assert "'mine' stops after 6 updates" in run_snakemake(project.tiny(), target, "-n")
    project.make(target)
    assert "'mine' stops after 6 updates" in caplog.text
    project.configure(training={"max_updates": 500})
    assert "stops after" not in run_snakemake(project, target, "-n")
