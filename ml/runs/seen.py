"""Recognising, in any warehouse, the patients that a model was fitted on."""

import hashlib
from pathlib import Path

import numpy as np
import pandas as pd
from duckdb import DuckDBPyConnection

from ml.errors import IcuriskError
from ml.runs.card import Card
from ml.warehouse.marts.read import read_hourly
from ml.warehouse.marts.stays import Stays

COLUMNS = ["stay_id", "age", "digest"]
# Those of every stay that shaped a recalibrated model.
SEEN_FILE = "seen.parquet"


def stay_digests(stays: Stays) -> list[str]:
    return _digests(stays.descriptors, stays.grid[..., stays.variable_names.index("heart_rate")])


def read_seen(folder: Path, card: Card) -> pd.DataFrame | None:
    """None where only `model/` is at hand, which holds nothing about any stay."""
    if not (folder / "predictions.parquet").exists():
        return None
    name = SEEN_FILE if card.recalibrated_on else "predictions.parquet"
    try:
        rows = pd.read_parquet(folder / name)
        fitted_on = rows if card.recalibrated_on else rows[rows["split"] != "test"]
    except (OSError, ValueError, KeyError):
        raise IcuriskError(f"{folder} is damaged: {name} is missing or unreadable.") from None
    return fitted_on.reindex(columns=COLUMNS)


def seen_patients(connection: DuckDBPyConnection, seen: pd.DataFrame) -> list[str]:
    """Among all stays: a patient's training stay may be one that a query now leaves out."""
    cohort, heart_rates = read_hourly(connection, "heart_rate")
    unchanged = pd.Index(_digests(cohort, heart_rates)).isin(seen["digest"])
    stays = connection.sql("select stay_id, patient_id, age from stays").df()
    namesakes = stays.merge(seen, on="stay_id", suffixes=("", "_then"))
    as_old = (namesakes["age"] - namesakes["age_then"]).abs() <= 1
    # A new export changes readings and keeps ages. Another hospital's ids meet ours by chance,
    # and then few of the ages agree.
    exported_anew = namesakes[as_old & (as_old.mean() > 0.5)]
    return [*cohort["patient_id"][unchanged], *exported_anew["patient_id"]]


def _digests(descriptors: pd.DataFrame, heart_rates: np.ndarray) -> list[str]:
    rounded = np.nan_to_num(heart_rates).round(1)
    rows = zip(descriptors["stay_id"], descriptors["age"], rounded, strict=True)
    digests = [hashlib.sha256(f"{id_} {age}".encode() + row.tobytes()) for id_, age, row in rows]
    return [digest.hexdigest()[:16] for digest in digests]
