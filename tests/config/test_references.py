"""The schema says which recipe names which, and every walk follows it."""

import importlib
import pkgutil
from typing import get_args

import pytest

from mtadapt.config import schema
from mtadapt.config.schema.base import Name, Strict, parse
from mtadapt.config.schema.corpora import CorpusRecipe
from mtadapt.config.schema.references import Refers, references
from mtadapt.config.schema.systems import SystemRecipe
from mtadapt.config.schema.tables import Table
from mtadapt.errors import UserError

SECTIONS = "corpora groups corpus_defaults systems tables metrics vocabularies architectures"
# These define names, or name something that is no corpus, system or vocabulary.
NOT_REFERENCES = {
    *(f"Layer.{section}" for section in SECTIONS.split()),
    *("Layer.language_ids", "Study.budgets", "Data.borrow", "Budget.study_training"),
    *("CorpusRecipe.tag", "CorpusRecipe.language_id", "SystemRecipe.architecture"),
    *("Training.fairseq", "Column.of", "Sweep.winner"),
}


def holds_a_name(annotation) -> bool:
    return annotation is Name.__metadata__[0] or any(map(holds_a_name, get_args(annotation)))


def test_every_field_that_holds_a_name_says_what_it_refers_to():
    unmarked = set()
    for found in pkgutil.iter_modules(schema.__path__):
        for model in vars(importlib.import_module(f"{schema.__name__}.{found.name}")).values():
            if isinstance(model, type) and issubclass(model, Strict):
                for name in model.__annotations__.keys() & model.model_fields.keys():
                    field = model.model_fields[name]
                    is_marked = any(isinstance(mark, Refers) for mark in field.metadata)
                    if not is_marked and any(
                        map(holds_a_name, [field.annotation, *field.metadata])
                    ):
                        unmarked.add(f"{model.__name__}.{name}")
    assert unmarked == NOT_REFERENCES


@pytest.mark.parametrize(
    ("model", "stated", "expected"),
    [
        (
            CorpusRecipe,
            {"rank": {"from": ["a", "b"], "with": "s", "limit": 1}, "tag": "t"},
            [("rank.from", ["a", "b"], "corpus"), ("rank.with", ["s"], "system")],
        ),
        (
            SystemRecipe,
            {"weights": {"a": 2}, "vocabulary": "v", "decode": {"store": ["b"]}},
            [
                ("weights", ["a"], "corpus"),
                ("vocabulary", ["v"], "vocabulary"),
                ("decode.store", ["b"], "corpus"),
            ],
        ),
        (
            Table,
            {"columns": {"x": {"test": "a"}}, "rows": [{"id": "r", "systems": {"x": "s"}}]},
            [("columns.test", ["a"], "corpus"), ("rows.systems", ["s"], "system")],
        ),
    ],
)
def test_references_are_found_at_any_depth(model, stated, expected):
    assert [reference[:3] for reference in references(parse(model, stated))] == expected


def test_a_cycle_through_the_text_to_adapt_to_is_refused(project):
    corpora = {"made": {"translate": {"from": ["notes"], "with": "near"}}}
    systems = {"near": {"from": "mine", "adapt": {"to": "made"}}}
    with pytest.raises(UserError, match="has a cycle: corpus made needs system near"):
        project.tiny({"corpora": corpora, "systems": systems}).plan()
