"""Building a warehouse: in a copy, which replaces the original only once it is finished."""

import hashlib
import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

import filelock

from ml.errors import IcuriskError
from ml.scratch import scratch_folder
from ml.warehouse.building.dbt_process import ONLY_MARTS, start_dbt
from ml.warehouse.building.seeds import merge_seeds, read_seed_folder
from ml.warehouse.connection import default_database, open_database, require_finished, table_names
from ml.warehouse.failures import explaining_os_errors
from ml.warehouse.project import DATABASE_NAME, code_digest, model_names
from ml.warehouse.raw.locate import files_digest, locate


def build(
    raw: Path | str,
    db: Path | str | None = None,
    *,
    hours: int = 48,
    seeds: Path | str | None = None,
    min_age: int = 18,
    first_stay_only: bool = False,
) -> Path:
    """Builds and tests the warehouse `db` from raw files, keeping any tables of the user's own.

    If the files and the seeds are those of its last build, only the marts are rebuilt.
    """
    raw, db = Path(raw), Path(db or default_database())
    if not raw.exists():
        raise IcuriskError(f"{raw} does not exist.")
    if db.is_dir():
        raise IcuriskError(f"{db} is a folder. Name the warehouse's file.")
    settings: dict[str, object] = {
        "hours": hours,
        "min_age": min_age,
        "first_stay_only": first_stay_only,
    }
    with explaining_os_errors(), _workspace(db.resolve()) as workspace, start_dbt(workspace) as dbt:
        seed_files = merge_seeds(read_seed_folder(Path(seeds)) if seeds else {})
        sources = json.dumps([files_digest(raw), seed_files, code_digest()])
        stamp = hashlib.sha256(sources.encode()).hexdigest()
        copy = workspace / DATABASE_NAME
        # While it is held for reading, nobody can write what the copy would then lack.
        with open_database(db, read_only=True) if _copy(db, copy) else nullcontext():
            if dataset := _reusable_dataset(copy, db, stamp):
                dbt.build(dataset, seed_files, settings, selection=ONLY_MARTS)
            else:
                data = locate(raw, workspace / "raw")
                dbt.build(data.dataset, seed_files, settings | {"raw": data.folder, "stamp": stamp})
            _fold_log_into(copy)
            with open_database(copy, read_only=True) as connection:
                require_finished(connection, db)
        copy.replace(db.resolve())
    return db


@contextmanager
def _workspace(db: Path) -> Iterator[Path]:
    """A private folder beside the warehouse, for one build at a time."""
    db.parent.mkdir(parents=True, exist_ok=True)
    try:
        with (
            filelock.FileLock(db.with_name(f".{db.name}.lock"), blocking=False),
            scratch_folder(db.parent) as folder,
        ):
            yield folder
    except filelock.Timeout:
        raise IcuriskError(f"Another build of {db} is running. Wait for it to end.") from None


def _copy(db: Path, copy: Path) -> bool:
    """Whether there was a database to copy."""
    if not db.exists() or db.stat().st_size == 0:
        Path(f"{db.resolve()}.wal").unlink(missing_ok=True)  # a deleted database's log
        return False
    _fold_log_into(db)
    shutil.copy(db, copy)
    return True


def _fold_log_into(db: Path) -> None:
    """Moves DuckDB's write-ahead log into the file; fails if the file is open elsewhere."""
    with open_database(db, read_only=False) as connection:
        connection.execute("checkpoint")


def _reusable_dataset(copy: Path, db: Path, stamp: str) -> str | None:
    """The dataset, if the copy holds its tested staging and core. Otherwise clears the way."""
    if not copy.exists():
        return None
    with open_database(copy, read_only=False) as connection:
        tables = table_names(connection)
        if "source_info" in tables:
            same = "select dataset from source_info where finished and stamp = ?"
            if rows := connection.execute(same, [stamp]).fetchall():
                return rows[0][0]
        staging = connection.execute(
            "select table_name, table_type from information_schema.tables "
            "where table_schema = 'staging' and list_contains(?, table_name)",
            [list(model_names())],
        ).fetchall()
        if not staging and "source_info" not in tables and (taken := tables & model_names()):
            raise IcuriskError(
                f"{db} is not a warehouse, and a build would replace its table {min(taken)}. "
                "Name another file."
            )
        for name, kind in staging:  # perhaps another dataset's
            connection.execute(f"drop {'view' if kind == 'VIEW' else 'table'} staging.{name}")
    return None
