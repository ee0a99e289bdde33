"""What a cohort looks like in aggregate."""

from typing import Any

import numpy as np

from ml.evaluation.disclosure import FEWEST_STAYS
from ml.warehouse.marts.stays import Stays

QUANTILES = {"p5": 0.05, "p25": 0.25, "median": 0.5, "p75": 0.75, "p95": 0.95}


def variable_profile(stays: Stays) -> dict[str, dict[str, Any]]:
    """For each variable, the share of stays that have it and quantiles of their mean values."""
    hours = (~np.isnan(stays.grid)).sum(axis=1)
    means = np.nansum(stays.grid, axis=1) / np.maximum(hours, 1)
    profile = {}
    for column, name in enumerate(stays.variable_names):
        values = means[hours[:, column] > 0, column]
        profile[name] = {"measured": len(values) / len(stays)}
        if len(values) >= FEWEST_STAYS:
            profile[name] |= {key: float(np.quantile(values, q)) for key, q in QUANTILES.items()}
    return profile
