"""The folder of Parquet tables that the `spark` target writes, opened as a warehouse."""

import re
from pathlib import Path

import duckdb


def is_spark_folder(path: Path) -> bool:
    return (path / "finished").is_dir()


def create_views(connection: duckdb.DuckDBPyConnection, folder: Path) -> None:
    """Gives each table that Spark wrote to the end the name that it has in a DuckDB warehouse."""
    connection.execute("create schema staging")
    flags = _written(folder / "finished")
    for schema in ("main", "staging"):
        for name, table in _written(folder / schema).items():
            columns = "*"
            if name in ("build_info", "source_info"):
                flag = f"(from {_scan(flags[name])})" if name in flags else "false"
                columns = f"* replace ({flag} as finished)"
            query = f"select {columns} from {_scan(table)}"
            connection.execute(f'create view {schema}."{name}" as {query}')
    if seeds := _written(folder / "seed_files"):
        connection.execute(f"create view seed_files as from {_scan(*seeds.values())}")


def _written(schema: Path) -> dict[str, Path]:
    tables = [marker.parent for marker in schema.glob("*/_SUCCESS")]
    return {table.name: table for table in tables if table.name.isidentifier()}


def _scan(*tables: Path) -> str:
    patterns = [re.sub(r"([*?\[])", r"[\1]", str(table.resolve())) for table in tables]
    literals = ["'" + pattern.replace("'", "''") + "/part-*.parquet'" for pattern in patterns]
    return f"read_parquet([{', '.join(literals)}], hive_partitioning = false)"
