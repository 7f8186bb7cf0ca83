"""Tables: a short form of systems by tests, and a long form that lays out each cell."""

from typing import Literal, Self

from pydantic import model_validator

from mtadapt.plan.schema.base import Name, Strict
from mtadapt.plan.schema.corpora import Section


class Column(Strict):
    show: Literal["bleu", "chrf", "sentences", "seen", "system"] = "bleu"
    test: Name | None = None
    section: Section | None = None
    of: Name | None = None


class Row(Strict):
    id: str
    system: Name | None = None
    systems: dict[Name, Name] = {}
    labels: dict[str, str] = {}
    published: dict[str, str] = {}


class Table(Strict):
    systems: list[Name] = []
    tests: list[Name] = []
    columns: dict[str, Column] = {}
    rows: list[Row] = []

    @model_validator(mode="after")
    def _check_form(self) -> Self:
        if bool(self.systems) == bool(self.rows):
            raise ValueError("give either `systems` or `rows`.")
        if not self.tests and not (self.columns and all(c.test for c in self.columns.values())):
            raise ValueError("`tests` is missing: name the test sets to score on.")
        return self
