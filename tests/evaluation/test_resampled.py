import numpy as np
import pytest
from scipy import stats

from ml.evaluation.resampled import holm, resampled_t


def test_without_overlap_it_is_students_test():
    values = np.random.default_rng(0).normal(0.3, 1, 10)
    ours, student = resampled_t(values, 0), stats.ttest_1samp(values, 0)
    assert ours.p == pytest.approx(student.pvalue)
    assert (ours.low, ours.high) == pytest.approx(tuple(student.confidence_interval()))


def test_the_correction_on_a_worked_example():
    # Variance 2.5, so the error is sqrt((1/5 + 1/4) * 2.5) = 1.0607 and t is sqrt(8) on 4 degrees.
    result = resampled_t(np.array([1.0, 2, 3, 4, 5]), 1 / 4)
    assert result.high == pytest.approx(3 + 2.7764 * 1.0607, abs=1e-3)
    assert result.p == pytest.approx(0.0474, abs=1e-4)


def test_repeats_fool_students_test_but_not_the_corrected_one():
    rng = np.random.default_rng(0)
    false_alarms = np.zeros(2)
    for _ in range(200):
        stays = rng.normal(size=100)  # each stay's difference between two equally good models
        folds = np.concatenate([rng.permutation(stays).reshape(5, -1).mean(1) for _ in range(5)])
        false_alarms += [resampled_t(folds, ratio).p < 0.05 for ratio in (0, 1 / 4)]
    student, corrected = false_alarms / 200
    assert corrected < 0.06 < 0.25 < student


@pytest.mark.parametrize("values", [[0.9], [1.0, 1.0, 1.0], [0.8, np.nan, 0.7]])
def test_what_the_splits_cannot_tell_is_undefined(values):
    result = resampled_t(np.array(values), 1 / 4)
    assert np.isnan([result.low, result.high, result.p]).all()


def test_identical_models_do_not_differ():
    assert resampled_t(np.zeros(5), 1 / 4).p == 1


def test_holm_steps_down_and_counts_undefined_tests():
    assert holm(np.array([0.04, 0.01, 0.03, 0.9])) == pytest.approx([0.09, 0.04, 0.09, 0.9])
    assert holm(np.array([np.nan, 0.2, 0.6])) == pytest.approx([np.nan, 0.6, 1], nan_ok=True)
    assert len(holm(np.array([]))) == 0
