"""How a corpus's files are read. docs/formats.md says what each option means."""

from collections.abc import Sequence

from pydantic import BaseModel, ConfigDict

from mtadapt.store.specs import OffIfEmpty


class Passage(BaseModel):
    text: str
    heading: str | None = None
    headings: str | None = None


class ReadingOptions(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True, arbitrary_types_allowed=True)
    format: str
    langs: Sequence[str]
    section: str
    quoted: bool | None = None
    encoding: OffIfEmpty[str | None] = None
    columns: OffIfEmpty[dict[str, int | str] | None] = None
    where: OffIfEmpty[dict[str, list[str]]] = {}
    passages: OffIfEmpty[Sequence[Passage]] = ()
    header: OffIfEmpty[bool] = False
    delimiter: OffIfEmpty[str | None] = None
    quote: OffIfEmpty[str | None] = None
    sheet: OffIfEmpty[str | None] = None
    skip_bad_rows: OffIfEmpty[bool] = False
    translator: OffIfEmpty[str | None] = None
    id_pattern: OffIfEmpty[str | None] = None
    strip: OffIfEmpty[str | None] = None
    align: OffIfEmpty[bool] = False
    split: OffIfEmpty[bool] = False
    inline_headings: OffIfEmpty[bool] = False
