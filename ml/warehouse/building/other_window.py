"""A warehouse seen through another window, in a private copy."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from duckdb import DuckDBPyConnection

from ml.errors import IcuriskError
from ml.scratch import scratch_folder
from ml.warehouse.building.dbt_process import ONLY_MARTS, start_dbt
from ml.warehouse.building.scoring import seeds_in_force
from ml.warehouse.building.seeds import merge_seeds
from ml.warehouse.connection import connect, require_finished
from ml.warehouse.failures import explaining_os_errors
from ml.warehouse.project import DATABASE_NAME


@contextmanager
def open_with_window(db: Path, hours: int) -> Iterator[DuckDBPyConnection]:
    """A connection to a temporary copy of `db` whose marts are rebuilt for `hours`."""
    if db.is_dir():
        raise IcuriskError(f"Only Spark can give {db} another window. Build it with {hours} hours.")
    with scratch_folder() as folder:
        copy = folder / DATABASE_NAME
        with explaining_os_errors(), start_dbt(folder) as dbt:
            # While it is held for reading, nobody can write what the copy would then lack.
            with connect(db) as connection:
                require_finished(connection, db)
                seeds = merge_seeds(seeds_in_force(connection))
                [(dataset, min_age, first_stay_only)] = connection.execute(
                    "select dataset, min_age, first_stay_only from build_info"
                ).fetchall()
                shutil.copyfile(db, copy)
                if (log := Path(f"{db.resolve()}.wal")).exists():
                    shutil.copyfile(log, f"{copy}.wal")
            settings = {"hours": hours, "min_age": min_age, "first_stay_only": first_stay_only}
            dbt.build(dataset, seeds, settings, selection=ONLY_MARTS)
        with connect(copy) as connection:
            yield connection
