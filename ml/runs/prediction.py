"""Risks for new stays, through the same SQL as in training."""

from dataclasses import replace

import numpy as np
import pandas as pd
from duckdb import DuckDBPyConnection

from ml.errors import IcuriskError
from ml.evaluation.drift import early_silence, patient_drift, variable_drift
from ml.models.fitting.calibrated import CalibratedModel
from ml.runs.card import Card
from ml.runs.findings import flags, model_notes, warn
from ml.runs.sample import NOTHING_MEASURED, has_readings
from ml.warehouse.marts.labels import read_cohort_query
from ml.warehouse.marts.read import read_build_info, read_problems, read_stays
from ml.warehouse.marts.stays import Stays


def predict(
    card: Card, model: CalibratedModel, connection: DuckDBPyConnection, cohort: str | None
) -> pd.DataFrame:
    ids = None if cohort is None else read_cohort_query(connection, cohort)
    stays, reasons = judged_stays(card, connection, ids)
    risks = pd.Series(model.risks(stays), stays.ids).reindex(reasons.index).to_numpy()
    reasons[np.isnan(risks) & reasons.isna()] = f"no {card.model.upper()} score"
    if len(stays):
        warn([*drift(card, model, stays), *model_notes(model, stays)])
    if card.synthetic or read_build_info(connection)["synthetic"]:
        warn([f"These risks come from synthetic {'training ' * card.synthetic}data."])
    columns = {"risk": risks, "high_risk": flags(risks, model.threshold), "reason": reasons}
    return pd.DataFrame(columns, reasons.index).reset_index()


def judged_stays(
    card: Card, connection: DuckDBPyConnection, ids: list[str] | None
) -> tuple[Stays, pd.Series]:
    """The stays that can be given a risk, and by `stay_id` the reason why each other cannot."""
    warn([f"In this data, {problem}" for problem in read_problems(connection)])
    table = connection.sql("select stay_id, reason from eligibility order by stay_id").df()
    stays = as_in_training(card, read_stays(connection, ids))
    reasons = table.set_index("stay_id")["reason"].astype(str)
    if ids is not None:
        reasons = reasons[reasons.index.isin(ids)]
    reasons[stays.ids[~has_readings(stays)]] = NOTHING_MEASURED
    reasons[stays.ids[too_young(card, stays)]] = "younger than the training cohort"
    return stays.take(reasons[stays.ids].isna().to_numpy()), reasons


def as_in_training(card: Card, stays: Stays) -> Stays:
    """The stays with the model's variables, in its order, and no others."""
    if stays.variable_names == card.variables:
        return stays
    columns = pd.Index(stays.variable_names).get_indexer(card.variables)
    if (columns < 0).any():
        raise IcuriskError(
            f"This warehouse lacks the model's variable {card.variables[columns.argmin()]}. "
            "Score the raw files instead."
        )
    renumbered = pd.Index(card.variables).get_indexer(stays.variable_names).astype(np.int16)
    readings = stays.readings.where(renumbered[stays.readings["variable"]] >= 0)
    readings.columns["variable"] = renumbered[readings["variable"]]
    variables = tuple(stays.variables[column] for column in columns)
    events = stays.events
    if stays.event_kind == "readings":
        events = events.where(np.isin(stays.words, card.variables)[events["word"]])
    grid = stays.grid[:, :, columns]
    return replace(stays, variables=variables, grid=grid, readings=readings, events=events)


def too_young(card: Card, stays: Stays) -> np.ndarray:
    return stays.descriptors["age"].to_numpy() < card.training["youngest"]


def drift(card: Card, model: CalibratedModel, stays: Stays) -> list[str]:
    variables = [] if model.is_score else variable_drift(card.training["variables"], stays)
    return variables + early_silence(stays) + patient_drift(card.training["characteristics"], stays)
