"""A stage's declaration, its step and its rule agree, and a job reads what was planned."""

import re
from importlib import import_module
from typing import get_type_hints

import pytest

from mtadapt.stages import SPECS
from mtadapt.store.artefacts import Artefact
from mtadapt.store.store import Store
from projects import CHECKOUT
from releases import planned_keys


@pytest.mark.parametrize("name", SPECS)
def test_a_stage_has_its_step_and_a_rule_that_says_what_it_reads_and_makes(name):
    kind = SPECS[name]
    module, _, rule_name = kind.stage.step.rpartition(".")
    step = getattr(import_module(f"mtadapt.steps.{module}"), rule_name)
    assert get_type_hints(step)["spec"] is kind
    rules = (CHECKOUT / "rules" / f"{kind.__module__.rpartition('.')[2]}.smk").read_text()
    ((template, body),) = re.findall(rf"use rule (\w+) as {rule_name} with:((?:\n .*)+)", rules)
    assert f"Step: steps/{module.replace('.', '/')}.py" in body
    roles = re.findall(r'"(\w+)"', re.search(r"reads\((.*?)\)", body, re.DOTALL)[1])
    assert roles == list(kind.fields("inputs"))
    assert f'"<results>/store/{name}/{{artefact}}/{kind.stage.manifest}"' in body
    assert f'"<results>/logs/{name}/{{artefact}}.log"' in body
    sized_by = kind.cost.sized_by.split()
    assert set(sized_by) <= set(roles)
    assert (template == "step") == ("localrule: True" in body) == (not sized_by)


@pytest.mark.parametrize("title", ["demo, demo", "own systems", "compare, demo"])
def test_a_stored_spec_reads_back_with_the_planned_key(tmp_path, title):
    planned = planned_keys.planned(tmp_path, planned_keys.CONFIGS[title])
    store = Store(tmp_path / "results/store")
    for artefact in planned:
        store.write_spec(artefact)
        spec = Artefact(artefact.folder).spec
        assert store.add("again", spec).key == artefact.key, artefact.folder
        assert spec.context() == artefact.spec.context()
