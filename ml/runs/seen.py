"""Recognising, in any warehouse, the patients that a model was fitted on."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd
from duckdb import DuckDBPyConnection

from ml.errors import IcuriskError
from ml.warehouse.marts.read import read_hourly
from ml.warehouse.marts.stays import Stays

# The digests of every stay that shaped a recalibrated model, one a line.
SEEN_FILE = "seen.txt"
# Stands for the training stays where only `model/` is at hand, which holds nothing about them.
UNKNOWN = "unknown"


def stay_digests(stays: Stays) -> list[str]:
    return _digests(stays.descriptors, stays.grid[..., stays.variable_names.index("heart_rate")])


def seen_patients(connection: DuckDBPyConnection, seen: list[str]) -> pd.Series:
    """Of the whole cohort: a patient's training stay may be one that a query now leaves out."""
    descriptors, heart_rates = read_hourly(connection, "heart_rate")
    return descriptors["patient_id"][pd.Index(_digests(descriptors, heart_rates)).isin(seen)]


def read_seen(folder: Path) -> list[str]:
    if (folder / SEEN_FILE).exists():
        return (folder / SEEN_FILE).read_text().split()
    if not (folder / "predictions.parquet").exists():
        return [UNKNOWN]
    try:
        rows = pd.read_parquet(folder / "predictions.parquet", columns=["split", "digest"])
    except ValueError:
        raise IcuriskError(f"{folder} is damaged: predictions.parquet is unreadable.") from None
    return rows.loc[rows["split"] != "test", "digest"].tolist()


def write_seen(folder: Path, digests: Iterable[str]) -> None:
    (folder / SEEN_FILE).write_text("\n".join(digests))


def _digests(descriptors: pd.DataFrame, heart_rates: np.ndarray) -> list[str]:
    """In another warehouse, an id alone could be a coincidence."""
    rounded = np.nan_to_num(heart_rates).round(1)
    rows = zip(descriptors["stay_id"], descriptors["age"], rounded, strict=True)
    digests = [hashlib.sha256(f"{id_} {age}".encode() + row.tobytes()) for id_, age, row in rows]
    return [digest.hexdigest()[:16] for digest in digests]
