"""The means of the four vital signs over each event's interval."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ml.preprocessing.imputers.contract import Imputer
from ml.preprocessing.imputers.intervals import Intervals
from ml.preprocessing.imputers.names import new_imputer
from ml.preprocessing.scaling import Standardiser
from ml.state import State
from ml.warehouse.marts.ragged import Ragged
from ml.warehouse.marts.stays import Stays

VITAL_SIGNS = ("temperature", "heart_rate", "respiratory_rate", "mean_bp")
CUFF_PRESSURE = "ni_mean_bp"
# In standard deviations: one wild reading must not decide a risk.
FURTHEST = 5.0


@dataclass(frozen=True)
class VitalSigns:
    imputer: Imputer
    scale: Standardiser

    @classmethod
    def fit(cls, stays: Stays, impute: str, seed: int) -> Self:
        vitals = _only_vital_signs(stays)
        return cls(new_imputer(impute).fit(vitals, seed), Standardiser.fit(vitals.grid))

    def transform(self, stays: Stays) -> np.ndarray:
        """float32 [event, vital sign], standardised. What the imputer leaves open is 0."""
        return np.concatenate([self._transform(block) for block in stays.blocks()])

    def _transform(self, stays: Stays) -> np.ndarray:
        events = stays.events
        intervals = Intervals(events.stay, events["minute"], events["end_minute"])
        means = self.imputer.interval_means(_only_vital_signs(stays), VITAL_SIGNS, intervals)
        return np.nan_to_num(self.scale.transform(means), copy=False).clip(-FURTHEST, FURTHEST)

    def state(self) -> State:
        return {"imputer": self.imputer.state(), "scale": self.scale.state()}

    @classmethod
    def restore(cls, impute: str, state: State) -> Self:
        return cls(new_imputer(impute).restore(state["imputer"]), Standardiser(**state["scale"]))


def _only_vital_signs(stays: Stays) -> Stays:
    """Blood pressure is the arterial line's mean, and the cuff's in hours without one."""
    columns = [stays.variable_names.index(name) for name in VITAL_SIGNS]
    cuff, pressure = stays.variable_names.index(CUFF_PRESSURE), VITAL_SIGNS.index("mean_bp")
    grid = stays.grid[..., columns]
    no_line = np.isnan(grid[..., pressure])
    grid[no_line, pressure] = stays.grid[no_line, cuff]

    readings = stays.readings.where(np.isin(stays.readings["variable"], [*columns, cuff]))
    hour = np.minimum(readings["minute"] // 60, stays.hours - 1).astype(np.intp)
    readings = readings.where((readings["variable"] != cuff) | no_line[readings.stay, hour])
    renumbered = np.full(len(stays.variables), pressure, dtype=readings["variable"].dtype)
    renumbered[columns] = range(len(columns))
    rows = {**readings.columns, "variable": renumbered[readings["variable"]]}
    order = np.lexsort((rows["minute"], rows["variable"], readings.stay))
    return replace(
        stays,
        variables=tuple(stays.variables[column] for column in columns),
        grid=grid,
        readings=Ragged(readings.offsets, {name: each[order] for name, each in rows.items()}),
    )
