"""A stay's descriptors and summaries as numbers."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ml.errors import IcuriskError
from ml.warehouse.marts.stays import ICU_TYPES, Stays

DESCRIPTORS = ("age", "sex", "icu_type")


def numeric_columns(stays: Stays, names: Sequence[str]) -> np.ndarray:
    """float32 [stay, column], NaN where unknown. `icu_type` takes a column for each type."""
    summary_names = [name for name in names if name not in DESCRIPTORS]
    missing = pd.Index(summary_names).difference(stays.summaries.columns)
    if len(missing):
        raise IcuriskError(
            f"'{missing[0]}' is neither {', '.join(DESCRIPTORS)} nor a column of stay_summaries."
        )
    descriptors = {
        "age": stays.descriptors["age"].to_numpy(float)[:, None],
        "sex": stays.descriptors["sex"].map({"female": 0, "male": 1}).to_numpy(float)[:, None],
        "icu_type": np.eye(len(ICU_TYPES))[stays.icu_type_codes],
    }
    chosen = [values for name, values in descriptors.items() if name in names]
    return np.concatenate([*chosen, stays.summaries[summary_names]], axis=1, dtype=np.float32)


def varying_summaries(stays: Stays) -> list[str]:
    """The summaries that there is something to learn from."""
    return list(stays.summaries.columns[stays.summaries.max() > stays.summaries.min()])
