"""The readings on either side of every hour."""

from dataclasses import dataclass
from typing import Self

import numpy as np


@dataclass(frozen=True)
class Neighbours:
    """For each cell of a `[stay, hour, ...]` grid, the nearest reading in another hour.

    Where a side has none, its value is the other side's and its gap is beyond any window.
    Both values are NaN if the stay has no other reading.
    """

    before: np.ndarray
    after: np.ndarray
    gap_before: np.ndarray
    gap_after: np.ndarray

    @classmethod
    def of(cls, grid: np.ndarray) -> Self:
        by_hour = np.ascontiguousarray(grid.swapaxes(0, 1))
        before, gap_before = _carry_forward(by_hour)
        after, gap_after = (each[::-1] for each in _carry_forward(by_hour[::-1]))
        np.copyto(before, after, where=np.isnan(before))
        np.copyto(after, before, where=np.isnan(after))
        return cls(*(each.swapaxes(0, 1) for each in (before, after, gap_before, gap_after)))

    def nearest(self) -> np.ndarray:
        return np.where(self.gap_before <= self.gap_after, self.before, self.after)

    def interpolated(self) -> np.ndarray:
        share = self.gap_before / (self.gap_before + self.gap_after)
        return self.before + share * (self.after - self.before)


def _carry_forward(by_hour: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    values, gaps = np.empty_like(by_hour), np.empty_like(by_hour)
    values[0], gaps[0] = np.nan, 1e6
    for hour, previous in enumerate(by_hour[:-1]):
        missing = np.isnan(previous)
        values[hour + 1] = np.where(missing, values[hour], previous)
        gaps[hour + 1] = gaps[hour] * missing + 1
    return values, gaps
