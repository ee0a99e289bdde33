"""Read the marts into `Stays`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow
from duckdb import DuckDBPyConnection

from ml.warehouse.marts.ragged import Ragged
from ml.warehouse.marts.stays import Stays, Variable

SCORES = ("sofa", "oasis", "saps")


def read_build_info(connection: DuckDBPyConnection) -> dict[str, Any]:
    return connection.sql("from build_info").to_arrow_table().to_pylist()[0]


def read_problems(connection: DuckDBPyConnection) -> list[str]:
    """Faults of the dataset as a whole. Only a build for scoring lets them pass."""
    return [row[0] for row in connection.sql("from dataset_problems order by 1").fetchall()]


def read_stays(connection: DuckDBPyConnection, ids: Sequence[str] | None = None) -> Stays:
    """The cohort, or those of `ids` that are in it, in order of `stay_id`."""
    info = read_build_info(connection)
    descriptors = _choose_stays(connection, ids)
    count = len(descriptors)
    variables = _read_variables(connection)
    names = [variable.name for variable in variables]
    words = [
        word for (word,) in connection.sql("select distinct word from events order by 1").fetchall()
    ]
    _register_codes(connection, "chosen_variables", names)
    _register_codes(connection, "chosen_words", words)
    readings = """
        select stays.code as stay, variables.code::smallint as variable,
            minute::float as minute, value::float as value
        from window_observations
        join chosen_stays as stays on stay_id = stays.name
        join chosen_variables as variables on window_observations.variable = variables.name
        where minute >= 0
        order by 1, 2, 3, 4"""
    events = """
        select stays.code as stay, words.code as word, minute::float as minute,
            end_minute::float as end_minute, amount::float as amount,
            total_amount::float as total_amount, rate::float as rate, is_bolus
        from events
        join chosen_stays as stays on stay_id = stays.name
        join chosen_words as words on events.word = words.name
        order by 1, position"""
    stays = Stays(
        hours=info["hours"],
        variables=variables,
        descriptors=descriptors,
        grid=_read_grid(connection, count, info["hours"], names),
        readings=_read_ragged(connection, readings, count),
        events=_read_ragged(connection, events, count),
        words=tuple(words),
        event_kind=info["event_kind"],
        summaries=_read_by_stay(connection, "stay_summaries", descriptors["stay_id"]),
        scores=_read_by_stay(connection, "severity_scores", descriptors["stay_id"])[list(SCORES)],
    )
    pyarrow.default_memory_pool().release_unused()  # or it keeps a second copy's worth
    return stays


def read_hourly(connection: DuckDBPyConnection, variable: str) -> tuple[pd.DataFrame, np.ndarray]:
    """The whole cohort's descriptors, and [stay, hour] of a single variable."""
    descriptors, hours = _choose_stays(connection, None), read_build_info(connection)["hours"]
    return descriptors, _read_grid(connection, len(descriptors), hours, [variable])[..., 0]


def _choose_stays(connection: DuckDBPyConnection, ids: Sequence[str] | None) -> pd.DataFrame:
    """Their descriptors. The view `chosen_stays` then numbers them."""
    descriptors = connection.sql(
        "select stay_id, patient_id, age::double as age, sex, icu_type from cohort order by stay_id"
    ).df()
    if ids is not None:
        descriptors = descriptors[descriptors["stay_id"].isin(ids)].reset_index(drop=True)
    _register_codes(connection, "chosen_stays", descriptors["stay_id"])
    return descriptors


def _read_variables(connection: DuckDBPyConnection) -> tuple[Variable, ...]:
    rows = connection.sql("""
        select variable, label, coalesce(unit, ''), kind, minimum::double, maximum::double,
            log_scale
        from variables where is_feature order by variable""").fetchall()
    return tuple(Variable(*row) for row in rows)


def _register_codes(connection: DuckDBPyConnection, view: str, names: Sequence[str]) -> None:
    """Number some names, so that the large tables cross into numpy without any text."""
    codes = np.arange(len(names), dtype=np.int32)
    connection.register(view, pd.DataFrame({"name": pd.array(names, dtype=str), "code": codes}))


def _columns(connection: DuckDBPyConnection, sql: str) -> dict[str, np.ndarray]:
    table = connection.sql(sql).to_arrow_table()
    return {name: table[name].to_numpy() for name in table.column_names}


def _read_ragged(connection: DuckDBPyConnection, sql: str, count: int) -> Ragged:
    columns = _columns(connection, sql)
    return Ragged.from_rows(columns.pop("stay"), count, columns)


def _read_grid(
    connection: DuckDBPyConnection, count: int, hours: int, variables: Sequence[str]
) -> np.ndarray:
    values = ", ".join(f'hourly."{name}"::float as "{name}"' for name in variables)
    columns = _columns(
        connection,
        f"""select stays.code * {hours} + hour as _row, {values}
        from hourly join chosen_stays as stays on stay_id = stays.name""",
    )
    grid = np.full((count * hours, len(variables)), np.nan, dtype=np.float32)
    rows = columns.pop("_row")
    grid[rows] = np.stack(list(columns.values()), axis=1)
    return grid.reshape(count, hours, len(variables))


def _read_by_stay(connection: DuckDBPyConnection, table: str, ids: pd.Series) -> pd.DataFrame:
    columns = _columns(connection, f"from {table} where stay_id in (select name from chosen_stays)")
    index = columns.pop("stay_id")
    values = np.stack([column.astype(np.float32) for column in columns.values()], axis=1)
    return pd.DataFrame(values, index, list(columns)).reindex(ids).reset_index(drop=True)
