"""Verdicts: how often chance gets a mark, and how often a real gain does.

python -m benchmarks.verdicts OUTPUTS REFERENCES SOURCES --direction de-fr

Each line gets several variants of a real translation, each without a random 8% of its words. A
simulated system takes one variant of each line at random, so all are equally good. The better
system has some lines whole.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from mtadapt.metrics import SIGNIFICANT, scores
from mtadapt.metrics.numbers import agreement
from mtadapt.metrics.resampling import Formula, Scored, ratio
from mtadapt.metrics.significance import Comparison, Verdict, sacrebleu_p, verdicts
from mtadapt.store.files import stored_lines

VARIANTS, SHARE_DROPPED, ROWS = 6, 0.08, 10
SHARE_WHOLE = 0.2
"""Of the better system's lines."""
System = dict[str, Scored]
"""By metric."""


class Simulation:
    def __init__(
        self,
        outputs: Sequence[str],
        references: Sequence[str],
        sources: Sequence[str],
        langs: Sequence[str],
        metrics: Sequence[str] = ("bleu", "chrf", "ter"),
    ) -> None:
        """The first of `metrics` is also tried alone in a table."""
        self._random, self._lines, self._first = np.random.default_rng(0), len(outputs), metrics[0]
        variants = [list(map(self._thinned, outputs)) for _ in range(VARIANTS)]
        statistics = defaultdict(list)
        for lines in [*variants, outputs]:
            found = {name: scores.scored(name, lines, [references], langs[1]) for name in metrics}
            for name, scored in (found | agreement(sources, lines, langs)).items():
                statistics[name].append(scored.statistics)
        # Shape: (variant, line, statistic). The last variant is the whole line.
        self._statistics = {name: np.stack(each) for name, each in statistics.items()}
        self._formulas: dict[str, Formula] = dict.fromkeys(statistics, ratio)
        self._formulas |= {name: scores.formula(name, langs[1]) for name in metrics}

    def shares(self, tables: int, lines: int) -> dict[str, float]:
        """Give how often each kind of event came about, over tables of equal rows."""
        happened, tried = Counter[str](), Counter[str]()
        for _ in range(tables):
            for event, has_happened in self._events(lines):
                happened[event] += has_happened
                tried[event] += 1
        return {event: happened[event] / tried[event] for event in tried}

    def _events(self, lines: int) -> Iterator[tuple[str, bool]]:
        first, test = self._first, self._random.choice(self._lines, lines, replace=False)
        rows = [self._system(test, 0) for _ in range(ROWS)]
        # No system is in two pairs, so that the pairs are independent.
        for baseline, system in zip(rows[::2], rows[1::2], strict=True):
            for metric, verdict in _table([baseline, system]):
                yield f"pairs with p < 0.05, {metric}", verdict.gain.p < SIGNIFICANT
            p = sacrebleu_p(baseline[first], system[first])
            yield f"pairs with sacreBLEU's p < 0.05, {first}", p < SIGNIFICANT
        alone = [{first: row[first]} for row in rows]
        for kind, table in (("all metrics", rows), (f"{first} alone", alone)):
            yield f"tables with a mark, {kind}", any(verdict.mark for _, verdict in _table(table))
        better = self._system(test, SHARE_WHOLE)
        last_row = dict(_table([*rows, better]))
        yield f"tables that mark a better row, {first}", last_row[first].mark == "better"

    def _system(self, test: NDArray[np.int64], share_whole: float) -> System:
        chosen = self._random.integers(VARIANTS, size=len(test))
        chosen[self._random.random(len(test)) < share_whole] = VARIANTS
        return {
            name: Scored(statistics[chosen, test], self._formulas[name])
            for name, statistics in self._statistics.items()
        }

    def _thinned(self, line: str) -> str:
        return " ".join(word for word in line.split() if self._random.random() > SHARE_DROPPED)


def _table(rows: Sequence[System]) -> list[tuple[str, Verdict]]:
    """Judge each later row against the first, in every metric that has something to count."""
    baseline, *others = rows
    cells = [
        (metric, Comparison([(baseline[metric], scored)], lower_is_better=metric == "ter"))
        for row in others
        for metric, scored in row.items()
        if not np.isnan([baseline[metric].score, scored.score]).any()
    ]
    metrics, comparisons = zip(*cells, strict=True)
    return list(zip(metrics, verdicts(comparisons), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("outputs", "references", "sources"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--direction", required=True)
    parser.add_argument("--tables", type=int, default=400)
    parser.add_argument("--lines", type=int, nargs="+", default=[500])
    given = parser.parse_args()
    outputs, references, sources = (
        list(stored_lines(path)) for path in (given.outputs, given.references, given.sources)
    )
    simulation = Simulation(outputs, references, sources, given.direction.split("-"))
    for lines in given.lines:
        print(f"{lines} lines, {given.tables:,} tables, {given.tables * ROWS // 2:,} pairs")
        for event, share in simulation.shares(given.tables, lines).items():
            print(f"  {event}: {share:.1%}")


if __name__ == "__main__":
    main()
