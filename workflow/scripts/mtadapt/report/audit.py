"""The audit's findings, as tables."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from mtadapt.stages.audit import (
    AUDIT_TABLES,
    MATCH_LEVELS,
    AuditedCleaning,
    AuditedCorpus,
    AuditSpec,
)
from mtadapt.store.artefacts import folders_of
from mtadapt.store.files import Json
from mtadapt.store.tsv import read_header, read_tsv, write_tsv

_MATCH_COLUMNS = [f"percent_from_{level}" for level in MATCH_LEVELS]
COLUMNS = {
    "corpora": [
        "corpus",
        "role",
        "routes",
        "lines",
        "documents",
        "kept",
        "removed",
        "not_imported",
    ],
    "overlap": [
        *("corpus", "routes", "set", "lines", "documents"),
        *("lines_after_cleaning", "documents_after_cleaning", "example"),
    ],
    "misaligned": ["corpus", "first", "last", "line_in_file", "shift", "evidence", "example"],
    "removed": ["corpus", "routes", "reason", "count", "line", "text", "file", "why"],
    "lengths": ["corpus", "language", "words", "empty", "median", "95th_percentile", "longest"],
    "headings": ["corpus", "language", "heading", "count"],
    "repetition": ["corpus", "set", "language", "lines", *_MATCH_COLUMNS, "priming"],
    "alignment": ["corpus", "link", "count", "example"],
    "similarity": ["corpus", "from", "pairs", "min_similarity"],
    "borderline": ["corpus", "similarity", "filter", "line_in_file", "example"],
}
_WHY = {
    "protected_document": "its document is in a dev or test set",
    "protected_sentence": "a dev or test set has this sentence",
    "empty": "one side is empty",
    "length": "a side is outside min_words and max_words",
    "ratio": "one side is over max_ratio times as long as the other",
    "duplicate": "the same pair came earlier",
    "language": "a side seems to be in another language",
    "similarity": "the sides differ in meaning: they are under min_similarity",
    "leave_out": "the corpus's leave_out names it",
    "untranslated": "the file marks it as not translated",
    "needs_adaptation": "the file marks its translation as outdated",
    "fuzzy": "the catalogue marks its translation as unsure",
    "bad_row": "the row has the wrong number of columns",
    "not_chosen_by_where": "the corpus's where passes over it",
    "error_cell": "a cell holds a spreadsheet's error",
    "formula_without_value": "a formula was saved without its result",
    "over_two_plural_forms": "it is unknown which plural form translates which",
    "term_in_one_language": "the term lacks one of the languages",
    "not_a_translation": "the two documents do not translate each other",
}
# By the least percentage of lines with a match at the first level
VERDICTS = {30: "worth trying", 10: "may help a little", 0: "unlikely to help"}


class Audit:
    def __init__(self, spec: AuditSpec) -> None:
        self._folders = folders_of(spec.findings)
        self._manifests = [finding.result() for finding in spec.findings]
        self.tables: dict[str, list[Json]] = {
            name: [
                {"corpus": corpus.name, **row}
                for corpus in spec.corpora
                for row in getattr(self, f"_{name}")(corpus)
            ]
            for name in AUDIT_TABLES
        }

    def write_tsvs(self, folder: Path) -> None:
        for name, rows in self.tables.items():
            cells = ([row.get(column) for column in COLUMNS[name]] for row in rows)
            write_tsv(folder / f"{name}.tsv", COLUMNS[name], cells)

    def for_a_page(self) -> Json:
        leaks: list[Json] = []
        caught: list[Json] = []
        for row in self.tables["overlap"]:
            if "lines_after_cleaning" in row:
                remains = row["lines_after_cleaning"] or row["documents_after_cleaning"]
                (leaks if remains else caught).append(row)
        halved = [r for r in self.tables["corpora"] if "kept" in r and 2 * r["kept"] < r["lines"]]
        unrelated = [row for row in self.tables["removed"] if row["reason"] == "not_a_translation"]
        findings = {"leaks": leaks, "caught": caught, "halved": halved, "unrelated": unrelated}
        return {"tables": self.tables, "columns": COLUMNS, **findings}

    def _corpora(self, corpus: AuditedCorpus) -> Iterator[Json]:
        survey = self._manifests[corpus.survey]
        row = {
            "role": corpus.role,
            "lines": survey["lines"],
            "documents": survey["documents"] or None,
            "not_imported": _listed(self._manifests[corpus.imported].get("left_out", {})),
        }
        if not corpus.cleanings:
            yield row
        for cleaning in corpus.cleanings:
            cleaned = self._manifests[cleaning.cleaned]
            counts = {"kept": cleaned["lines"], "removed": _listed(cleaned["removed"])}
            yield {**row, "routes": _routes(cleaning), **counts}

    def _overlap(self, corpus: AuditedCorpus) -> Iterator[Json]:
        for n, name in enumerate(corpus.sets):
            before = self._manifests[corpus.overlap]["sets"][n]
            if corpus.role != "train":
                # Such sets often number their documents from doc1, so their ids tell nothing.
                if before["lines"]:
                    yield {**before, "routes": corpus.role, "set": name, "documents": None}
            elif before["lines"] or before["documents"]:
                for cleaning in corpus.cleanings:
                    after = self._manifests[cleaning.overlap]["sets"][n]
                    yield {
                        **before,
                        "routes": _routes(cleaning),
                        "set": name,
                        "lines_after_cleaning": after["lines"],
                        "documents_after_cleaning": after["documents"],
                        "example": after["example"] or before["example"],
                    }

    def _misaligned(self, corpus: AuditedCorpus) -> list[Json]:
        """A shift that is found inside a range of wrong pairs adds nothing."""
        ranges = self._of_similarities(corpus).get("ranges", [])
        shifted = [
            run
            for run in self._manifests[corpus.survey]["misaligned"]
            if not any(own["first"] <= run["first"] <= run["last"] <= own["last"] for own in ranges)
        ]
        return [
            run | {end: _as_read(run[end], corpus.leave_out) for end in ("first", "last")}
            for run in sorted([*ranges, *shifted], key=lambda run: run["first"])
        ]

    def _alignment(self, corpus: AuditedCorpus) -> Iterator[Json]:
        for link, kind in sorted(self._manifests[corpus.imported].get("links", {}).items()):
            for example in kind["examples"]:
                yield {"link": link, "count": kind["count"], "example": example}

    def _similarity(self, corpus: AuditedCorpus) -> Iterator[Json]:
        found = self._of_similarities(corpus)
        return ({**own, "min_similarity": found["least"]} for own in found.get("histogram", []))

    def _borderline(self, corpus: AuditedCorpus) -> list[Json]:
        return list(self._of_similarities(corpus).get("borderline", []))

    def _of_similarities(self, corpus: AuditedCorpus) -> Json:
        return {} if corpus.similarity is None else self._manifests[corpus.similarity]

    def _removed(self, corpus: AuditedCorpus) -> Iterator[Json]:
        yield from self._examples(corpus.imported, "left_out", "import")
        for cleaning in corpus.cleanings:
            yield from self._examples(cleaning.cleaned, "removed", _routes(cleaning))

    def _examples(self, index: int, kind: str, routes: str) -> Iterator[Json]:
        """A manifest counts what its step took out, and a TSV of the same name has examples."""
        path = self._folders[index] / f"{kind}.tsv"
        for row in sorted(read_tsv(path), key=_reason) if path.exists() else []:
            cells = dict(zip(read_header(path), row, strict=False))
            found = {name: cells.pop(name, "") for name in ("reason", "line", "file", "why")}
            yield {
                **found,
                "routes": routes,
                "count": self._manifests[index][kind][found["reason"]],
                "text": " | ".join(cells.values()),
                "why": found["why"] or _WHY.get(found["reason"], ""),
            }

    def _lengths(self, corpus: AuditedCorpus) -> Iterator[Json]:
        for lang, summary in self._manifests[corpus.survey]["lengths"].items():
            yield {"language": lang, **summary}

    def _repetition(self, corpus: AuditedCorpus) -> Iterator[Json]:
        for measured in corpus.repetitions:
            counts = self._manifests[measured.finding]["sets"]
            for name, own in zip(measured.sets, counts, strict=True):
                percents = [round(100 * n / (own["lines"] or 1)) for n in own["matches"]]
                yield {
                    "set": name,
                    "language": measured.language,
                    "lines": own["lines"],
                    **dict(zip(_MATCH_COLUMNS, percents, strict=True)),
                    "priming": next(v for least, v in VERDICTS.items() if percents[0] >= least),
                }

    def _headings(self, corpus: AuditedCorpus) -> Iterator[Json]:
        if self._manifests[corpus.whole].get("unknown_headings"):
            path = self._folders[corpus.whole] / "headings.tsv"
            for lang, heading, section, count in read_tsv(path):
                if section == "unknown":
                    yield {"language": lang, "heading": heading, "count": int(count)}


def _as_read(number: int, left_out: Sequence[tuple[int, int]]) -> int:
    """A line's number as `leave_out` counts it."""
    end = 0
    for first, last in left_out:
        if first <= number:
            number, end = number + max(last - max(first - 1, end), 0), max(last, end)
    return number


def _reason(row: list[str]) -> str:
    return row[0]


def _routes(cleaning: AuditedCleaning) -> str:
    return ", ".join(cleaning.routes)


def _listed(counts: Json) -> str:
    return ", ".join(f"{reason} {count:,}" for reason, count in counts.items() if count)
