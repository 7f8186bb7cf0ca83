"""Corpora: where their text comes from, and how it is cleaned."""

import codecs
import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, PositiveInt, model_validator

from mtadapt.config.schema.base import (
    Direction,
    FunctionName,
    Lang,
    LangOrRole,
    Name,
    Sha256,
    Strict,
    Url,
    Word,
)
from mtadapt.config.schema.decoding import Decode, Sampling
from mtadapt.config.schema.references import Refers, references
from mtadapt.corpora.formats.names import Format
from mtadapt.corpora.formats.options import Passage

Section = Literal["H1", "INT", "OBJ", "MaM", "RES", "CON", "ABS", "US"]
Share = Annotated[float, Field(ge=0, le=1)]
Character = Annotated[str, Field(pattern=r"^[^\r\n]$")]
ORIGINS = ("path", "url", "synthetic", "select", "retrieve", "rank", "translate")


def _check_pattern(pattern: str) -> str:
    try:
        re.compile(pattern)
    except re.error as error:
        raise ValueError(f"'{pattern}' is not a regular expression: {error}") from error
    return pattern


def _check_encoding(name: str) -> str:
    try:
        return codecs.lookup(name).name
    except LookupError as error:
        raise ValueError(f"unknown encoding '{name}'; try cp1252, latin-1 or utf-16") from error


Pattern = Annotated[str, AfterValidator(_check_pattern)]


class Remote(Strict):
    url: Url
    sha256: Sha256 | None = None


Location = str | Remote


class PassageRecipe(Strict, Passage):
    """As `Passage`, but an unknown key is refused."""


class Synthetic(Strict):
    topic: Literal["general", "medical", "finance"]
    documents: PositiveInt
    seed: int
    noise: Share = 0.0
    rare_terms: bool = False
    leak: int | None = None
    edition: PositiveInt | None = None


class Select(Strict):
    corpus: Annotated[Name, Refers("corpus")] = Field(alias="from")
    share: tuple[Share, Share] = (0.0, 1.0)
    first_sentences: bool = False
    prose: bool = False
    sample: PositiveInt | None = None
    hold_out: PositiveInt | None = None
    wrong_targets: Annotated[float, Field(gt=0, le=1)] | None = None
    """The share of pairs whose second sides are swapped on purpose, to test a method on noise."""

    @model_validator(mode="after")
    def _check_size(self) -> Self:
        if self.sample and self.hold_out:
            raise ValueError("give either `sample` or `hold_out`.")
        return self


class Retrieve(Strict):
    pool: Annotated[list[Name], Refers("corpus")] = Field(alias="from", min_length=1)
    queries: Annotated[list[Name], Refers("corpus")] = Field(min_length=1)
    lang: Lang
    hits: PositiveInt = 2


class Rank(Strict):
    pool: Annotated[list[Name], Refers("corpus")] = Field(alias="from", min_length=1)
    seed: Annotated[list[Name], Refers("corpus")] = []
    system: Annotated[Name | None, Refers("system")] = Field(None, alias="with")
    share: tuple[Share, Share] = (0.0, 1.0)
    limit: PositiveInt | None = None
    order: int = Field(default=1, ge=1, le=5)
    shards: PositiveInt | None = None

    @model_validator(mode="after")
    def _check_choice(self) -> Self:
        if bool(self.seed) == bool(self.system):
            raise ValueError("give either `seed`, in-domain text, or `with`, a system.")
        if self.share[0] >= self.share[1]:
            raise ValueError("`share` must rise, as in `share: [0, 0.1]`.")
        if self.share == (0, 1) and not self.limit:
            raise ValueError("say how much to keep, with `share: [0, 0.1]` or `limit: 100000`.")
        return self


class Translate(Strict):
    corpora: Annotated[list[Name], Refers("corpus")] = Field(alias="from", min_length=1)
    system: Annotated[Name, Refers("system")] = Field(alias="with")
    decode: Decode = Decode()
    sampling: Sampling | None = None
    forward: bool = False
    shards: PositiveInt | None = None

    @model_validator(mode="after")
    def _check_search(self) -> Self:
        if self.sampling and self.decode.stated().keys() - {"precision", "cut_above"}:
            raise ValueError("give either `sampling` or `decode`'s beam settings, not both.")
        return self


class Cleaning(Strict):
    duplicates: bool = True
    min_words: PositiveInt = 1
    max_words: PositiveInt | None = 150
    max_ratio: Annotated[float, Field(ge=1)] | None = 3.0
    language: bool = True
    min_similarity: Share | None = None
    count: Literal["words", "tokens"] = "words"
    filters: tuple[FunctionName, ...] | None = None


class CorpusRecipe(Strict):
    path: str | dict[Lang, str] | None = None
    url: Url | dict[Lang, Url] | None = None
    sha256: Sha256 | dict[Lang, Sha256] | None = None
    synthetic: Synthetic | None = None
    select: Select | None = None
    retrieve: Retrieve | None = None
    rank: Rank | None = None
    translate: Translate | None = None

    langs: list[Lang] = Field([], max_length=2)
    role: Literal["train", "dev", "test"] = "train"
    domain: Literal["in", "out"] = "in"
    tag: Name | None = None
    language_id: Name | None = None
    cleaning: Cleaning = Cleaning()
    """Only what it states is laid over the top-level one."""
    sentence_model: str | None = None
    sentence_model_int8: bool | None = None
    size: PositiveInt | None = None
    obtain: str | None = None
    back_translated: bool = False

    format: Format | None = None
    member: str | dict[LangOrRole, str] | None = None
    alignment: Location | None = None
    translator: str | None = None
    encoding: Annotated[str, AfterValidator(_check_encoding)] | None = None
    section: Section | None = None
    ids: Location | None = None
    id_pattern: Pattern | None = None
    strip: Pattern | None = None
    columns: dict[LangOrRole, PositiveInt | Word] | None = None
    where: dict[PositiveInt | str, str | list[str]] | None = None
    passages: list[PassageRecipe] = []
    header: bool = False
    delimiter: Character | None = None
    quote: Character | None = None
    sheet: str | None = None
    skip_bad_rows: bool = False
    inline_headings: bool | None = None
    quoted: bool | None = None
    align: bool = False
    split: bool = False
    leave_out: list[tuple[PositiveInt, PositiveInt]] = []
    revision: PositiveInt | None = None
    tokenised: bool = False
    transform: FunctionName | None = None

    references: list[str] = []
    direction: Direction | None = None
    protect: bool = True
    protected_ids: Location | None = None

    @property
    def is_derived(self) -> bool:
        return bool(self.select) or self.is_made_of_clean_text

    @property
    def is_made_of_clean_text(self) -> bool:
        return bool(self.retrieve or self.rank or self.translate)

    @property
    def pool(self) -> list[str]:
        """The corpora or groups that a derived corpus takes its lines from."""
        return next((named.names for named in references(self) if named.key.endswith(".from")), [])

    @model_validator(mode="after")
    def _check_origin(self) -> Self:
        if sum(bool(getattr(self, key)) for key in ORIGINS) != 1:
            raise ValueError(f"give exactly one of {', '.join(ORIGINS)}.")
        if not self.langs and not self.is_derived:
            raise ValueError("`langs` is missing, as in `langs: [en, fr]`.")
        if (self.is_made_of_clean_text or self.back_translated) and self.role != "train":
            raise ValueError(
                "a retrieved, ranked or translated corpus cannot be a dev or test set."
            )
        if self.select and self.select.wrong_targets and self.role != "train":
            raise ValueError("`wrong_targets` would spoil a dev or test set. Remove it.")
        if self.select and self.select.hold_out and (self.role == "train" or not self.protect):
            raise ValueError(
                "`hold_out` keeps lines out of training: give `role: dev` or `role: test`, "
                "and leave `protect` on."
            )
        return self

    @model_validator(mode="after")
    def _check_languages(self) -> Self:
        langs = set(self.langs)
        if len(langs) < len(self.langs):
            raise ValueError("`langs` names one language twice.")
        for key in ("path", "url", "sha256"):
            sides = getattr(self, key)
            if isinstance(sides, dict) and set(sides) != langs:
                raise ValueError(f"`{key}` must have one entry for each of {self.langs}.")
        fields = set(self.columns or ()) - {"document", "section"}
        if self.columns and fields != (set() if self.passages else langs):
            raise ValueError(
                f"`columns` takes each of {self.langs} unless there are `passages`, and "
                "optionally `document` and `section`."
            )
        if isinstance(self.member, dict) and set(self.member) - {"ids", "alignment"} != langs:
            raise ValueError(f"`member` must have one entry for each of {self.langs}.")
        if self.passages and len(langs) > 1:
            raise ValueError("`passages` is for monolingual text: it would misalign a pair.")
        if self.split and len(langs) > 1 and not self.align:
            raise ValueError(
                "`split` is for monolingual text: it would misalign a pair. Add `align: true`."
            )
        if self.back_translated and len(langs) == 1:
            raise ValueError("`back_translated` is for pairs. To make them, use `translate:`.")
        if self.synthetic and self.format not in (None, "plain", "blocks", "tsv", "tmx"):
            raise ValueError("synthetic text comes as plain, blocks, tsv or tmx only.")
        if self.direction and langs and set(self.direction.split("-")) != langs:
            raise ValueError(f"`direction` does not fit the languages {self.langs}.")
        if self.synthetic and not langs <= {"en", "fr", "de", "zh"}:
            raise ValueError("synthetic text comes in en, fr, de and zh only.")
        return self

    @model_validator(mode="after")
    def _check_repairs(self) -> Self:
        for key in ("align", "leave_out", "revision"):
            if getattr(self, key) and self.is_derived:
                raise ValueError(f"`{key}` is for a corpus that is read from files.")
        if self.align and len(self.langs) != 2:
            raise ValueError("`align` needs two languages in `langs`.")
        if self.align and (self.ids or self.alignment or self.leave_out):
            raise ValueError(
                "`ids`, `alignment` and `leave_out` go line by line, and so not with `align`. "
                "`id_pattern` names documents after their files."
            )
        if any(first > last for first, last in self.leave_out):
            raise ValueError("each range of `leave_out` must rise, as in `[[462, 735]]`.")
        if self.cleaning.min_similarity is not None and len(self.langs) == 1:
            raise ValueError("`min_similarity` compares two languages, and this has one.")
        if self.references and (self.role == "train" or self.is_derived):
            raise ValueError("`references` is for a dev or test set that is read from files.")
        if self.cleaning.stated() and self.role != "train":
            raise ValueError("a dev or test set is never cleaned. Remove `cleaning`.")
        return self


class LanguageId(Strict):
    model: Location | None = None
    learn_from: Annotated[list[Name], Refers("corpus")] = []

    @model_validator(mode="after")
    def _check_origin(self) -> Self:
        if bool(self.model) == bool(self.learn_from):
            raise ValueError("give exactly one of model, learn_from.")
        return self
