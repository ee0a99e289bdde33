"""Means over stretches of time."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Intervals:
    """Stretches of minutes, in any order. One whose end is NaN or its start is an instant."""

    stay: np.ndarray  # the position of each interval's stay
    start: np.ndarray
    end: np.ndarray


def means_of_steps(steps: np.ndarray, step_minutes: float, intervals: Intervals) -> np.ndarray:
    """The mean over each interval of `[stay, step]` curves that are flat within a step.

    NaN steps are left out, and an interval that touches only those is NaN.
    """
    count = steps.shape[1]
    # An instant becomes a sliver of its own step; the window's very end joins the last step.
    sliver = 1e-4
    start = np.clip(intervals.start.astype(np.float64) / step_minutes, 0, count - sliver)
    end = np.clip(
        np.fmax(intervals.end.astype(np.float64) / step_minutes, 0), start + sliver, count
    )
    first, last = start.astype(np.intp), np.minimum(end.astype(np.intp), count - 1)
    left_of_first, left_of_last = first + 1 - start, last + 1 - end
    row_start = intervals.stay.astype(np.intp) * count
    first, last = first + row_start, last + row_start

    def integrate(heights: np.ndarray) -> np.ndarray:
        through, flat = np.cumsum(heights, axis=1, dtype=np.float64).ravel(), heights.ravel()
        whole_steps = through[last] - through[first]
        return whole_steps + left_of_first * flat[first] - left_of_last * flat[last]

    known = ~np.isnan(steps)
    if known.all():
        return (integrate(steps) / (end - start)).astype(np.float32)
    length = integrate(known)
    length[length < sliver / 2] = np.nan
    return (integrate(np.where(known, steps, 0)) / length).astype(np.float32)
