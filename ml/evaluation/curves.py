"""ROC, precision-recall, calibration and decision curves, in which no single stay shows."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.stats import beta

from ml.evaluation.disclosure import FEWEST_STAYS

Curve = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True)
class RiskGroups:
    """Stays pooled by risk, the highest first. Each group has at least `FEWEST_STAYS`."""

    stays: np.ndarray
    deaths: np.ndarray
    risk: np.ndarray  # the group's mean

    @classmethod
    def of(cls, labels: np.ndarray, risks: np.ndarray, most_groups: int = 200) -> Self:
        """Stays with the same risk share a group, so their order never matters."""
        order = np.argsort(-risks, kind="stable")
        labels, risks = labels[order].astype(float), risks[order].astype(float)
        size = max(FEWEST_STAYS, len(risks) // most_groups)
        starts = [0]
        for change in np.flatnonzero(np.diff(risks)) + 1:
            if min(change - starts[-1], len(risks) - change) >= size:
                starts.append(int(change))
        stays = np.diff([*starts, len(risks)])
        return cls(stays, np.add.reduceat(labels, starts), np.add.reduceat(risks, starts) / stays)

    def roc(self) -> Curve:
        """False positive rate and sensitivity."""
        survivors = np.r_[0, np.cumsum(self.stays - self.deaths)]
        deaths = np.r_[0, np.cumsum(self.deaths)]
        return survivors / survivors[-1], deaths / deaths[-1]

    def precision_recall(self) -> Curve:
        """Recall and precision."""
        caught = np.cumsum(self.deaths)
        return caught / caught[-1], caught / np.cumsum(self.stays)

    def observed(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each group's death rate, and its 95% Jeffreys interval."""
        survivors, rate = self.stays - self.deaths, self.deaths / self.stays
        low, high = beta.ppf([[0.025], [0.975]], self.deaths + 0.5, survivors + 0.5)
        return rate, np.minimum(low, rate), np.maximum(high, rate)

    def net_benefit(self, thresholds: np.ndarray) -> np.ndarray:
        """Of acting on every group whose risk reaches the threshold."""
        acted_on = self.risk >= thresholds[:, None]
        needless = acted_on @ (self.stays - self.deaths) * thresholds / (1 - thresholds)
        return (acted_on @ self.deaths - needless) / self.stays.sum()
