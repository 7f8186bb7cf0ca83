"""The audit's findings, as tables."""

from collections.abc import Iterator
from operator import itemgetter
from pathlib import Path

from mtadapt.corpora.auditing.overlap import read_copies
from mtadapt.report.leaks import Overlap, Text, overlaps_of, sorted_for_a_page
from mtadapt.report.mending import Remedy, as_read, remedy
from mtadapt.stages.audit import (
    AUDIT_TABLES,
    MATCH_COLUMNS,
    AuditedCleaning,
    AuditedCorpus,
    AuditSpec,
)
from mtadapt.store.artefacts import folders_of
from mtadapt.store.files import Json
from mtadapt.store.tsv import read_header, read_tsv, write_tsv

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
# The config asks for these, so they are no loss.
_NOT_WANTED = ("leave_out", "not_chosen_by_where")
# By the least percentage of lines with a match at the first level
VERDICTS = {30: "worth trying", 10: "may help a little", 0: "unlikely to help"}


class Audit:
    def __init__(self, spec: AuditSpec) -> None:
        self._folders = folders_of(spec.findings)
        self._manifests = [finding.result() for finding in spec.findings]
        self._read = {
            corpus.name: self._text(corpus.role, corpus.whole, corpus.overlap)
            for corpus in spec.corpora
        }
        self._overlaps = {corpus.name: list(self._overlaps_of(corpus)) for corpus in spec.corpora}
        self._remedies = {corpus.name: self._remedy(corpus) for corpus in spec.corpora}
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
            cells = ([row.get(column) for column in AUDIT_TABLES[name]] for row in rows)
            write_tsv(folder / f"{name}.tsv", AUDIT_TABLES[name], cells)

    def for_a_page(self) -> Json:
        overlaps = [overlap for found in self._overlaps.values() for overlap in found]
        corpora = sorted(self.tables["corpora"], key=lambda row: -row["percent_lost"])
        repetition = sorted(self.tables["repetition"], key=lambda row: -row[MATCH_COLUMNS[0]])
        sections = sorted_for_a_page(overlaps)
        leaks = [
            {"corpus": overlap.corpus, **overlap.summary()} for overlap in sections["remaining"]
        ]
        return {
            "leaks": leaks,
            "tables": self.tables | {"corpora": corpora, "repetition": repetition},
            "columns": AUDIT_TABLES,
            "remedies": self._remedies,
            **sections,
        }

    def _corpora(self, corpus: AuditedCorpus) -> Iterator[Json]:
        survey = self._manifests[corpus.survey]
        left_out = self._manifests[corpus.imported].get("left_out", {})
        unread = sum(count for reason, count in left_out.items() if reason not in _NOT_WANTED)

        def row(kept: int) -> Json:
            lost = unread + survey["lines"] - kept
            return {
                "role": corpus.role,
                "lines": survey["lines"],
                "documents": survey["documents"] or None,
                "not_imported": _listed(left_out),
                "lost": lost,
                "percent_lost": round(100 * lost / (lost + kept or 1), 1),
            }

        if not corpus.cleanings:
            yield row(survey["lines"])
        for cleaning in corpus.cleanings:
            cleaned = self._manifests[cleaning.cleaned]
            counts = {"kept": cleaned["lines"], "removed": _listed(cleaned["removed"])}
            yield {**row(cleaned["lines"]), "routes": _routes(cleaning), **counts}

    def _overlap(self, corpus: AuditedCorpus) -> Iterator[Json]:
        return (overlap.summary() for overlap in self._overlaps[corpus.name])

    def _leaks(self, corpus: AuditedCorpus) -> Iterator[Json]:
        return (row for overlap in self._overlaps[corpus.name] for row in overlap.rows())

    def _overlaps_of(self, corpus: AuditedCorpus) -> Iterator[Overlap]:
        imported, whole = self._manifests[corpus.imported], self._manifests[corpus.whole]
        files = imported.get("parts", []) if imported["lines"] == whole["lines"] else []
        cleanings = [self._text(_routes(c), c.cleaned, c.overlap) for c in corpus.cleanings]
        return overlaps_of(corpus, self._read, cleanings, files)

    def _text(self, routes: str, corpus: int, overlap: int) -> Text:
        return Text(routes, self._manifests[corpus]["langs"], read_copies(self._folders[overlap]))

    def _misaligned(self, corpus: AuditedCorpus) -> Iterator[Json]:
        mend = self._remedies[corpus.name]
        shown = mend.setting or mend.advice
        for run in self._runs(corpus):
            first, last = as_read((run["first"], run["last"]), corpus.leave_out)
            yield run | {"first": first, "last": last, "remedy": shown}

    def _remedy(self, corpus: AuditedCorpus) -> Remedy:
        runs = [(run["first"], run["last"]) for run in self._runs(corpus)]
        imported, whole = self._manifests[corpus.imported], self._manifests[corpus.whole]
        return remedy(corpus, runs, imported["lines"], whole["lines"])

    def _runs(self, corpus: AuditedCorpus) -> list[Json]:
        """A shift and a range of wrong pairs that overlap are one run, which has no shift."""
        found = [
            *self._of_similarities(corpus).get("ranges", []),
            *self._manifests[corpus.survey]["misaligned"],
        ]
        runs: list[Json] = []
        for run in sorted(found, key=lambda run: run["first"]):
            if runs and run["first"] <= runs[-1]["last"]:
                runs[-1] = runs[-1] | {"last": max(run["last"], runs[-1]["last"]), "shift": None}
            else:
                runs.append(run)
        return runs

    def _alignment(self, corpus: AuditedCorpus) -> Iterator[Json]:
        for link, kind in sorted(self._manifests[corpus.imported].get("links", {}).items()):
            for example in kind["examples"]:
                yield {"link": link, "count": kind["count"], "example": example}

    def _similarity(self, corpus: AuditedCorpus) -> Iterator[Json]:
        found = self._of_similarities(corpus)
        return ({**band, "min_similarity": found["least"]} for band in found.get("histogram", []))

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
        for row in sorted(read_tsv(path), key=itemgetter(0)) if path.exists() else []:
            cells = dict(zip(read_header(path), row, strict=False))
            found = {name: cells.pop(name, "") for name in ("reason", "line", "file", "why")}
            yield {
                **found,
                "routes": routes,
                "count": self._manifests[index][kind][found["reason"]],
                "text": " | ".join(cells.values()),
                "sides": list(cells.values()),
                "why": found["why"] or _WHY.get(found["reason"], ""),
            }

    def _lengths(self, corpus: AuditedCorpus) -> Iterator[Json]:
        for lang, summary in self._manifests[corpus.survey]["lengths"].items():
            yield {"language": lang, **summary}

    def _repetition(self, corpus: AuditedCorpus) -> Iterator[Json]:
        for measured in corpus.repetitions:
            counts = self._manifests[measured.finding]["sets"]
            for name, matched in zip(measured.sets, counts, strict=True):
                percents = [round(100 * n / (matched["lines"] or 1)) for n in matched["matches"]]
                yield {
                    "set": name,
                    "language": measured.language,
                    "lines": matched["lines"],
                    **dict(zip(MATCH_COLUMNS, percents, strict=True)),
                    "priming": next(v for least, v in VERDICTS.items() if percents[0] >= least),
                }

    def _headings(self, corpus: AuditedCorpus) -> Iterator[Json]:
        if self._manifests[corpus.whole].get("unknown_headings"):
            path = self._folders[corpus.whole] / "headings.tsv"
            for lang, heading, section, count in read_tsv(path):
                if section == "unknown":
                    yield {"language": lang, "heading": heading, "count": int(count)}


def _routes(cleaning: AuditedCleaning) -> str:
    return ", ".join(cleaning.routes)


def _listed(counts: Json) -> str:
    commonest_first = sorted(counts.items(), key=lambda item: -item[1])
    return ", ".join(f"{reason} {count:,}" for reason, count in commonest_first if count)
