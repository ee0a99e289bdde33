"""Intervals and tests for a figure measured on several splits of the same stays."""

from dataclasses import dataclass

import numpy as np
from scipy import stats

NO_SPREAD = 1e-12


@dataclass(frozen=True)
class Resampled:
    """What the splits cannot tell is NaN."""

    mean: float
    low: float
    high: float
    p: float  # two-sided, of a mean of 0: for paired differences


def resampled_t(values: np.ndarray, test_over_training: float) -> Resampled:
    """Nadeau and Bengio's corrected resampled t-test, with its 95% interval.

    Splits share training stays, so they are not independent and more of them cannot shrink the
    error to nothing. `test_over_training`, the ratio of the two sets' sizes, is the share of the
    variance that remains. With 0 this is Student's test.
    """
    mean, count = float(np.mean(values)), len(values)
    if count < 2 or not np.ptp(values) > NO_SPREAD:
        never_differs = count > 1 and abs(mean) <= NO_SPREAD
        return Resampled(mean, np.nan, np.nan, 1.0 if never_differs else np.nan)
    error = np.sqrt((1 / count + test_over_training) * np.var(values, ddof=1))
    student = stats.t(count - 1)
    margin = float(student.ppf(0.975) * error)
    return Resampled(mean, mean - margin, mean + margin, float(2 * student.sf(abs(mean) / error)))


def holm(p_values: np.ndarray) -> np.ndarray:
    """Holm's adjustment for making all these tests. A NaN stays one, and counts as a test."""
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)
