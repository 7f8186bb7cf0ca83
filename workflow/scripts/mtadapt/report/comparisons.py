"""A table's comparisons of rows with their baselines, from each line's stored statistics."""

from collections.abc import Iterable
from decimal import Decimal
from functools import cache
from itertools import cycle, islice
from math import isnan
from typing import NamedTuple

from mtadapt.metrics import BY_SACREBLEU
from mtadapt.metrics.resampling import Scored
from mtadapt.metrics.scores import read_statistics
from mtadapt.metrics.significance import Comparison, Gain, mean_gain, sacrebleu_p, shown_p, verdicts
from mtadapt.metrics.typography import Role, alike_name, role_of_typography
from mtadapt.stages.results import Cell, ScoreCell, TableSpec
from mtadapt.store.files import Json


class _Compared(NamedTuple):
    """What the cells of one comparison have in common."""

    metric: str
    baselines: tuple[int, ...]
    systems: tuple[int, ...]
    lower_is_better: bool

    @classmethod
    def of(cls, cell: ScoreCell) -> "_Compared":
        return cls(cell.field, tuple(cell.against or ()), tuple(cell.scores), cell.lower_is_better)


class Comparisons:
    def __init__(self, spec: TableSpec) -> None:
        self._scores, self._read = spec.scores, cache(self._read_once)
        # Taking the best of several controls is a choice too, so each of them counts.
        groups = [*spec.rows, *(control.cells for control in spec.controls or ())]
        tests = [cell for cells in groups for cell in tested_cells(cells).values()]
        family = list(filter(self._has_scores, dict.fromkeys(map(_Compared.of, tests))))
        judged = verdicts(list(map(self._comparison, family)))
        self._verdicts = dict(zip(family, judged, strict=True))

    def __len__(self) -> int:
        return len(self._verdicts)

    def figure(self, cell: ScoreCell) -> Decimal | str | None:
        """Give what a cell shows. A figure is no text, as a loss would start like a formula."""
        compared = _Compared.of(cell)
        if not self._has_scores(compared):
            return None
        comparison = self._comparison(compared)
        if cell.statistic == "gain":
            return rounded(mean_gain(comparison.pairs).value, comparison.decimals)
        gain, p_adjusted, mark = self._verdicts[compared]
        if cell.statistic == "gain_ci":
            return rounded(gain.ci, comparison.decimals)
        if cell.statistic == "mark":
            return mark
        if cell.statistic in ("p", "p_adjusted"):
            return shown_p(gain.p if cell.statistic == "p" else p_adjusted)
        if not self.typography(cell):
            return None
        alike = self._gain_alike(compared)
        return rounded(alike.value if cell.statistic == "gain_alike" else alike.ci)

    def typography(self, cell: ScoreCell) -> Role | None:
        compared = _Compared.of(cell)
        if compared.metric not in BY_SACREBLEU:
            return None
        gain = self._verdicts[compared].gain
        return role_of_typography(gain.value, gain.ci, self._gain_alike(compared).value)

    def unrounded(self, cell: ScoreCell) -> Json:
        compared = _Compared.of(cell)
        if compared not in self._verdicts:
            return {}
        gain, p_adjusted, mark = self._verdicts[compared]
        figures = {"gain": gain.value, "gain_ci": gain.ci, "p": gain.p, "p_adjusted": p_adjusted}
        if compared.metric in BY_SACREBLEU:
            alike = self._gain_alike(compared)
            figures |= {"gain_alike": alike.value, "gain_alike_ci": alike.ci}
            figures["sacrebleu_p"] = max(sacrebleu_p(*pair) for pair in self._pairs(compared))
        return {**figures, "mark": mark}

    def _comparison(self, compared: _Compared) -> Comparison:
        pairs = self._pairs(compared)
        scores = [scored.score for pair in pairs for scored in pair]
        return Comparison(pairs, compared.lower_is_better, decimals_of(compared.metric, scores))

    def _gain_alike(self, compared: _Compared) -> Gain:
        return mean_gain(self._pairs(compared._replace(metric=alike_name(compared.metric))))

    def _has_scores(self, compared: _Compared) -> bool:
        return not any(isnan(scored.score) for pair in self._pairs(compared) for scored in pair)

    def _pairs(self, compared: _Compared) -> list[tuple[Scored, Scored]]:
        """Each seed meets the baseline's seed in the same position."""
        metric, baselines, systems, _ = compared
        seeds = max(len(baselines), len(systems))
        places = islice(zip(cycle(baselines), cycle(systems), strict=False), seeds)
        return [(self._read(metric, before), self._read(metric, after)) for before, after in places]

    def _read_once(self, metric: str, index: int) -> Scored:
        score = self._scores[index]
        return read_statistics(score.folder, metric, score.spec.langs[1])


def tested_cells(row: dict[str, Cell]) -> dict[str, ScoreCell]:
    """Pick one cell for each of a row's scores that is tested, by that score's title."""
    return {
        title.removesuffix("_mark"): cell
        for title, cell in row.items()
        if isinstance(cell, ScoreCell) and cell.statistic == "mark"
    }


def decimals_of(field: str, scores: Iterable[float]) -> int:
    """A user's own metric may lie between 0 and 1, and then needs three."""
    return 3 if field == "value" and 0 < max(map(abs, scores)) <= 1 else 2


def rounded(figure: float, decimals: int = 2) -> Decimal:
    return Decimal(f"{figure:z.{decimals}f}")
