"""Severity scores as comparators: the score alone, turned into a risk."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ml.errors import IcuriskError
from ml.models.contract import Fitting, Model
from ml.models.fitting.calibration import fit_logistic
from ml.state import State
from ml.warehouse.marts.labelled import Labelled
from ml.warehouse.marts.stays import Stays


@dataclass(frozen=True)
class NoSettings:
    pass


class SeverityScore(Model):
    Settings = NoSettings
    views = frozenset({"scores"})
    score: ClassVar[str]

    def fit(self, training: Labelled, validation: Labelled, fitting: Fitting) -> None:
        points = training.stays.scores[[self.score]].to_numpy(float)
        known = ~np.isnan(points[:, 0])
        if len(np.unique(training.labels[known])) < 2:
            raise IcuriskError(
                f"Too few stays here have a {self.score.upper()} score: see severity_scores. "
                "Scores need a window of 24 hours, and only PhysioNet 2012 has SAPS."
            )
        self.slope, self.intercept = fit_logistic(points[known], training.labels[known])

    def logits(self, stays: Stays) -> np.ndarray:
        return stays.scores[[self.score]].to_numpy(float) * self.slope + self.intercept

    def state(self) -> State:
        return {"slope": self.slope, "intercept": self.intercept}

    def restore(self, state: State) -> None:
        self.slope, self.intercept = state["slope"], state["intercept"]


class Sofa(SeverityScore):
    score = "sofa"


class Oasis(SeverityScore):
    score = "oasis"


class Saps(SeverityScore):
    score = "saps"
