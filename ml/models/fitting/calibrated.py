"""Fold models and their calibration: what turns stays into risks."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from typing import Self

import numpy as np
from joblib import cpu_count
from scipy.special import expit

from ml.models.contract import Model
from ml.models.fitting.calibration import Calibration
from ml.models.names import Recipe
from ml.state import State
from ml.warehouse.marts.stays import Stays

BLOCK_STAYS = 512


@dataclass(frozen=True)
class CalibratedModel:
    recipe: Recipe
    folds: Sequence[Model]
    calibration: Calibration

    @property
    def views(self) -> frozenset[str]:
        return self.folds[0].views

    @property
    def is_score(self) -> bool:
        """Whether it is a severity score, which reads no feature."""
        return self.views == {"scores"}

    @property
    def threshold(self) -> float:
        return self.calibration.threshold

    def member_logits(self, stays: Stays) -> np.ndarray:
        """[stay, member], averaged over the fold models and not yet calibrated."""

        def score(positions: np.ndarray) -> np.ndarray:
            block = stays.take(positions)
            return np.mean([fold.logits(block) for fold in self.folds], axis=0)

        # Positions, because the pool would copy out every block of stays at once.
        blocks = stays.block_positions(BLOCK_STAYS)
        nobody = np.empty((0, len(self.calibration.weights)))
        with ThreadPoolExecutor(cpu_count()) as threads:
            return np.concatenate([nobody, *threads.map(score, blocks)])

    def logits(self, stays: Stays) -> np.ndarray:
        return self.calibration.logits(self.member_logits(stays))

    def risks(self, stays: Stays) -> np.ndarray:
        """NaN for a stay that the model cannot judge."""
        return expit(self.logits(stays))

    def state(self) -> State:
        return {
            "recipe": asdict(self.recipe),
            "folds": [fold.state() for fold in self.folds],
            "calibration": self.calibration.state(),
        }

    @classmethod
    def restore(cls, state: State) -> Self:
        recipe = Recipe(**state["recipe"])
        folds = [recipe.new_model() for _ in state["folds"]]
        for fold, fold_state in zip(folds, state["folds"], strict=True):
            fold.restore(fold_state)
        return cls(recipe, folds, Calibration(**state["calibration"]))
