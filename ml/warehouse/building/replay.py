"""Running a build's compiled SQL again on other files, without starting dbt."""

import os
from dataclasses import dataclass, field
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import Any, Self

import duckdb
import jinja2
import yaml

from ml.errors import IcuriskError
from ml.warehouse.building.dbt_process import Transcript
from ml.warehouse.failures import explain_error, explain_failure
from ml.warehouse.project import ROOT

# For a few stays, waking DuckDB's other threads takes longer than the work.
THREADS_FROM_BYTES = 1_000_000


@dataclass(frozen=True)
class CompiledBuild:
    folder: Path
    transcript: Transcript
    seed_tables: dict[str, Any]  # Arrow tables
    parsed: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, folder: Path, transcript: Transcript, built: duckdb.DuckDBPyConnection) -> Self:
        seeds = {step["name"] for step in transcript.statements if step["resource_type"] == "seed"}
        tables = {name: built.table(name).to_arrow_table() for name in [*seeds, "seed_files"]}
        return cls(folder, transcript, tables)

    def suits(self, folder: Path, connection: duckdb.DuckDBPyConnection) -> bool:
        """Whether dbt would compile the same SQL for the files in this folder."""
        try:
            return all(
                [row[0] for row in self._run(probe["query"], folder, connection)] == probe["answer"]
                for probe in self.transcript.probes
            )
        except duckdb.Error:
            return False

    def replay(self, folder: Path, connection: duckdb.DuckDBPyConnection) -> None:
        sizes = accumulate(path.stat().st_size for path in folder.rglob("*") if path.is_file())
        if all(size < THREADS_FROM_BYTES for size in sizes):
            connection.execute("set threads = 1")
        connection.execute("create schema staging")
        for name, table in self.seed_tables.items():
            connection.from_arrow(table).create(name)
        for step in self.transcript.statements:
            is_test = step["resource_type"] == "test" and "select" in step["sql"]  # not BEGIN
            if not is_test and not _builds_a_model(step):
                continue
            try:
                rows = self._run(step["sql"], folder, connection)
            except duckdb.Error as error:
                raise IcuriskError(explain_error(step["name"], str(error))) from None
            if is_test and rows and rows[0][0]:
                raise IcuriskError(explain_failure(step | {"status": "fail"}))

    def _run(self, sql: str, folder: Path, connection: duckdb.DuckDBPyConnection) -> list[Any]:
        if _literal(self.folder) in sql:
            return connection.execute(
                sql.replace(_literal(self.folder), _literal(folder))
            ).fetchall()
        if sql not in self.parsed:  # for one stay, parsing takes a quarter of the time
            self.parsed[sql] = connection.extract_statements(sql)[0]
        return connection.execute(self.parsed[sql]).fetchall()


def empty_database(scratch: Path) -> duckdb.DuckDBPyConnection:
    """In memory, with the settings that dbt's connection has."""
    profile = _profile()
    connection = duckdb.connect(
        config=profile["config_options"] | {"temp_directory": str(scratch / "spill")}
    )
    for name, value in profile["settings"].items():
        connection.execute(f"set {name} = ?", [value])
    return connection


@cache
def _profile() -> dict[str, Any]:
    template = jinja2.Template((ROOT / "profiles.yml").read_text(encoding="utf-8"))
    text = template.render(
        env_var=lambda name, default="": (
            os.environ.get(name, default) if name == "ICURISK_MEMORY" else default
        )
    )
    return yaml.safe_load(text)["icurisk"]["outputs"]["duckdb"]


def _builds_a_model(step: dict[str, str]) -> bool:
    return step["resource_type"] == "model" and step["sql"].lstrip().startswith("create or replace")


def _literal(folder: Path) -> str:
    return "'" + str(folder).replace("'", "''") + "'"
