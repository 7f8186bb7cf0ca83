"""The paired test and Holm's method, against SciPy and against sums done by hand."""

import numpy as np
import pytest
from scipy.stats import ttest_rel

from mtadapt.metrics.resampling import Scored
from mtadapt.metrics.significance import adjusted, paired_gain


def mean_of(values):
    return Scored([(value, 1) for value in values])


@pytest.mark.parametrize("lines", [12, 400])
def test_for_a_mean_it_is_the_paired_t_test(lines):
    random = np.random.default_rng(1)
    before = random.normal(50, 20, lines)
    after = before + random.normal(0.1, 1, lines)
    ours, theirs = paired_gain(mean_of(before), mean_of(after)), ttest_rel(after, before)
    interval = [ours.value - ours.ci, ours.value + ours.ci]
    assert interval == pytest.approx(list(theirs.confidence_interval()), abs=ours.ci / 20)
    assert ours.p == pytest.approx(theirs.pvalue, abs=0.02)
    assert paired_gain(mean_of(after), mean_of(before)) == (-ours.value, ours.ci, ours.p)


@pytest.mark.parametrize(("lines", "won"), [(1, 1), (5, 5), (1000, 1), (1000, 4), (1000, 5)])
def test_winning_five_lines_or_fewer_proves_nothing(lines, won):
    system = mean_of([1] * won + [0] * (lines - won))
    assert paired_gain(mean_of([0] * lines), system).p > 0.05


def test_p_is_not_bounded_by_the_number_of_resamples():
    assert paired_gain(mean_of([0] * 1000), mean_of([1, 0] * 500)).p < 1e-20


def test_a_copy_gains_nothing():
    assert paired_gain(mean_of([1, 2, 3]), mean_of([1, 2, 3])) == (0, 0, 1)


def test_holms_method():
    assert adjusted([0.04, 0.01, 0.6, 0.011, 0.7]) == pytest.approx([0.12, 0.05, 1, 0.05, 1])
    assert adjusted([]) == []
