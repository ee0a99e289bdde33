"""Stays together with what became of them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ml.warehouse.stays import Stays


@dataclass(frozen=True)
class Labelled:
    stays: Stays
    labels: np.ndarray  # 1 for a death, else 0
    # [stay, outcome], NaN where unknown: more that a model may learn from, but never as an input.
    auxiliary: np.ndarray

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def graded_labels(self) -> np.ndarray:
        """Half the label, half the other known outcomes: a near miss says more than a plain 0."""
        known = ~np.isnan(self.auxiliary)
        others = np.where(known, self.auxiliary, self.labels[:, None])
        return (self.labels + others.mean(axis=1)) / 2 if others.size else self.labels

    def take(self, positions: np.ndarray) -> Self:
        return type(self)(
            self.stays.take(positions), self.labels[positions], self.auxiliary[positions]
        )
