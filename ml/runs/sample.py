"""The stays that a command works on, with a count of every stay that it leaves out."""

import hashlib
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from duckdb import DuckDBPyConnection

from ml.errors import IcuriskError
from ml.warehouse.connection import ATTRITION
from ml.warehouse.marts.labelled import Labelled
from ml.warehouse.marts.labels import read_cohort_query, read_labelled
from ml.warehouse.marts.read import read_build_info, read_problems, read_stays
from ml.warehouse.marts.stays import Stays

NOTHING_MEASURED = "no readings in the window"
MOST_LOST_TO_FOLLOW_UP = 0.1


@dataclass(frozen=True)
class Sample:
    data: Labelled
    info: dict[str, Any]  # the warehouse's build_info
    flow: list[dict[str, Any]]  # criterion, stays_removed, stays_left
    data_quality: pd.DataFrame
    cautions: list[str]  # doubts about the stays that only the user can settle

    @classmethod
    def read(cls, connection: DuckDBPyConnection, label: str, cohort: str | None) -> Self:
        """Cohort stays that the user's query selects, with some readings and a known outcome."""
        if problems := read_problems(connection):
            raise IcuriskError(f"In this data, {problems[0]}")
        info = read_build_info(connection)
        flow = connection.sql(ATTRITION).to_arrow_table().to_pylist()
        ids = None if cohort is None else read_cohort_query(connection, cohort)
        data = read_labelled(connection, read_stays(connection, ids), label)
        quality = connection.sql("from data_quality").df()
        sample = cls(data, info, flow, quality, _cautions(connection))
        if cohort is not None:
            sample = sample._after("Selected by the cohort query", data)
        sample = sample.keep(has_readings(data.stays), "Has readings in the window")
        known = ~np.isnan(sample.data.labels)
        if label == "30-day":
            _require_follow_up(connection, sample.data.stays.ids[known], sample.data.stays.ids)
        return sample.keep(known, "Outcome is known")

    def keep(self, kept: np.ndarray, criterion: str) -> Self:
        return self if kept.all() else self._after(criterion, self.data.take(kept))

    def _after(self, criterion: str, data: Labelled) -> Self:
        if not len(data):
            raise IcuriskError(f"No stay is left after this step: {criterion.lower()}.")
        removed = self.flow[-1]["stays_left"] - len(data)
        step = {"criterion": criterion, "stays_removed": removed, "stays_left": len(data)}
        return replace(self, data=data, flow=[*self.flow, step])

    def require_both_outcomes(self) -> None:
        if len(np.unique(self.data.labels)) < 2:
            raise IcuriskError(
                f"Both outcomes are needed, but the {len(self.data)} stays of this cohort "
                f"hold {int(self.data.labels.sum())} deaths."
            )


def _cautions(connection: DuckDBPyConnection) -> list[str]:
    [(anonymous, still_in, discharged)] = connection.sql("""
        select
            count(*) filter (where patient_id = 'stay ' || stay_id),
            count(*) filter (where discharged_at is null and not died_in_hospital),
            count(discharged_at)
        from stays semi join cohort using (stay_id)""").fetchall()
    cautions = []
    if anonymous:
        cautions.append(
            f"{anonymous:,} stays have no patient_id, so each counts as a patient. If some are "
            "readmissions, one patient can be both trained on and tested."
        )
    if still_in and discharged:
        cautions.append(
            f"{still_in:,} stays have no discharge time, yet count as survivors. For a patient "
            "who is still in hospital, leave died_in_hospital empty."
        )
    return cautions


def _require_follow_up(connection: DuckDBPyConnection, known: np.ndarray, ids: np.ndarray) -> None:
    """Without follow-up the label is known mainly for deaths, which would inflate every risk."""
    survivors = connection.sql("select stay_id from cohort where not died_in_hospital").df()
    survivors = survivors["stay_id"][survivors["stay_id"].isin(ids)]
    if (lost := (~survivors.isin(known)).mean()) > MOST_LOST_TO_FOLLOW_UP:
        raise IcuriskError(
            f"The 30-day outcome is unknown for {lost:.0%} of those who left hospital alive, so "
            "the rest would overstate mortality. Use in-hospital, or a cohort that was followed up."
        )


def has_readings(stays: Stays) -> np.ndarray:
    """A weight is taken at admission, so it alone says nothing of the stay."""
    measured = ~np.isnan(stays.grid).all(axis=1)
    return measured[:, np.array(stays.variable_names) != "weight"].any(axis=1)


def fingerprint(data: Labelled) -> str:
    """Changes whenever anything that a model could learn from does."""
    stays, digest = data.stays, hashlib.sha256()
    digest.update(stays.descriptors.to_csv().encode())
    digest.update(repr((stays.variables, stays.words, list(stays.summaries))).encode())
    ragged = [each for table in (stays.readings, stays.events) for each in table.columns.values()]
    tables = [stays.grid, stays.summaries.to_numpy(), stays.scores.to_numpy()]
    for array in [*tables, *ragged, data.labels, data.auxiliary]:
        digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()
