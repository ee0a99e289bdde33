"""The real datasets, when ICURISK_TEST_DATA names their folder."""

import os
from pathlib import Path

import pytest

from ml.warehouse.building.build import build
from ml.warehouse.connection import query

DATA = os.environ.get("ICURISK_TEST_DATA", "")
pytestmark = pytest.mark.skipif(not DATA, reason="ICURISK_TEST_DATA is not set")


@pytest.mark.parametrize(
    ("folder", "table", "expected"),
    [
        ("physionet2012", "records", [8000, 8000, 1122, 384_000, 3_520_515]),
        ("eicu-demo-custom", "observations", [930, 919, 105, 44_640, 4_209_183]),
    ],
)
def test_counts(tmp_path, folder, table, expected):
    counts = f"""
        select count(*), count(died_in_hospital), sum(died_in_hospital::int),
            (select count(*) from hourly),
            (select sum(row_count) from data_quality where source_table = '{table}')
        from cohort
    """
    db = build(Path(DATA, folder), tmp_path / "real.duckdb")
    assert query(counts, db).iloc[0].tolist() == expected
