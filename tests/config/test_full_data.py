"""`data: full`, with stand-ins for the files that a user supplies."""

import re

import pytest

from mtadapt.errors import UserError
from projects import SUPPLIED


def supply(project, but=()):
    return project.supply_full_data(but).configure(data="full", budget="paper")


def test_all_that_is_missing_is_listed_before_any_job(project):
    printed = project.configure(data="full").snakemake("results/tables/table6.tsv", fails=True)
    for name, corpus in SUPPLIED.items():
        assert f"\n  {name}: supplied/" in printed
        assert corpus.obtain in printed
    assert not list(project.folder.glob("results/store/*/*"))


def test_only_the_chosen_studies_corpora_are_asked_for(project):
    assert "de_fr" in project.configure(data="full", studies=["lisn_news"]).plan().trained


def test_a_user_goes_on_without_named_corpora_and_the_tables_say_so(project):
    supply(project, but={"taus", "mlia"}).configure(without=["taus"])
    with pytest.raises(UserError, match=r"without: \[taus, mlia\]"):
        project.plan()
    project.write_sample("mine", 1, 1)
    plan = project.configure(corpora={"mlia": {"path": "mine.{lang}"}}).plan()
    assert "mlia" in plan.trained["TE1"].train
    assert "taus" not in plan.trained["TE1"].train
    assert {row["without"] for row in plan.layouts["table6"].rows} == {"taus"}
    assert "without" not in plan.layouts["table8"].header


def test_the_line_that_the_message_suggests_works(project):
    project.configure(data="full", budget="paper")
    with pytest.raises(UserError) as missing:
        project.plan()
    names = re.search(r"without: \[(.*)\]", str(missing.value))[1].split(", ")
    plan = project.configure(without=names).plan()
    assert "taus" in plan.layouts["table6"].rows[0]["without"]
