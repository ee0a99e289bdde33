"""Outcomes, and the user's own queries for a cohort or a label."""

import duckdb
import numpy as np
import pandas as pd
from duckdb import DuckDBPyConnection

from ml.errors import IcuriskError
from ml.warehouse.connection import interruptibly
from ml.warehouse.marts.labelled import DEATH_WITHIN_DAYS, STAY_OVER_DAYS, Labelled
from ml.warehouse.marts.stays import Stays

LABELS = {"in-hospital": "died_in_hospital", "30-day": "died_within_30_days"}
DEFAULT_LABEL = "in-hospital"
CUSTOM_LABEL = "custom"
# A death that was not recorded counts as none: these only shape what is learned, and no figure is
# ever computed from them.
AUXILIARY_OUTCOMES = [
    *(
        f"coalesce(days_to_death <= {days}, died_in_hospital and hospital_days <= {days})"
        for days in DEATH_WITHIN_DAYS
    ),
    *(f"died_in_hospital or hospital_days > {days}" for days in STAY_OVER_DAYS),
]


def label_name(label: str) -> str:
    """What may be stored with a model: a query could hold ids."""
    return label if label in LABELS else CUSTOM_LABEL


def read_labelled(connection: DuckDBPyConnection, stays: Stays, label: str) -> Labelled:
    """The stays with `label`, a name or a query. It is NaN where the outcome is unknown."""
    if label in LABELS:
        outcomes = ", ".join([LABELS[label], *AUXILIARY_OUTCOMES])
        table = connection.sql(f"select stay_id, {outcomes} from cohort").df().set_index("stay_id")
    else:
        table = _custom_labels(connection, label)
    values = table.reindex(stays.ids).to_numpy(np.float32, na_value=np.nan)
    return Labelled(stays, values[:, 0], values[:, 1:])


def read_cohort_query(connection: DuckDBPyConnection, sql: str) -> list[str]:
    """The ids of the stays that the user's query returns."""
    chosen = _user_query(connection, sql, "cohort", ["stay_id"])["stay_id"].dropna()
    ids = connection.sql("select stay_id from stays").df()["stay_id"]
    if not ids.isin(chosen).any():
        raise IcuriskError("The cohort query returns no stay_id of this data.")
    return ids[ids.isin(chosen)].tolist()


def _custom_labels(connection: DuckDBPyConnection, sql: str) -> pd.DataFrame:
    if len(sql.split()) < 2:
        raise IcuriskError(
            f"There is no label '{sql}'. Use {', '.join(LABELS)}, "
            "or a query that returns stay_id, label."
        )
    rows = _user_query(connection, sql, "label", ["stay_id", "label"]).dropna()
    text = rows["label"].str.lower().replace({"true": "1", "false": "0"})
    labels = pd.to_numeric(text, errors="coerce")
    if not labels.isin([0, 1]).all():
        example = rows["label"][~labels.isin([0, 1])].iloc[0]
        raise IcuriskError(f"A label must be true, false, 1, 0 or NULL, not '{example}'.")
    rows = rows.assign(label=labels).drop_duplicates()
    if rows["stay_id"].duplicated().any():
        stay = rows["stay_id"][rows["stay_id"].duplicated()].iloc[0]
        raise IcuriskError(f"The label query gives stay {stay} both labels.")
    return rows.set_index("stay_id")


def _user_query(
    connection: DuckDBPyConnection, sql: str, purpose: str, columns: list[str]
) -> pd.DataFrame:
    """The named columns of a query, as text."""
    try:
        statements = connection.extract_statements(sql)
        if [each.type for each in statements] != [duckdb.StatementType.SELECT]:
            raise IcuriskError(f"The {purpose} must be a single select query.")
        relation = connection.sql(sql)
        if not set(columns) <= {name.lower() for name in relation.columns}:
            raise IcuriskError(
                f"The {purpose} query must return {', '.join(columns)}; "
                f"it returns {', '.join(relation.columns)}."
            )
        as_text = relation.select(", ".join(f"{name}::text as {name}" for name in columns))
        return interruptibly(connection, as_text.df)
    except duckdb.Error as error:
        raise IcuriskError(f"The {purpose} query failed: {str(error).splitlines()[0]}") from None
