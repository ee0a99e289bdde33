"""Input far beyond each stated limit is refused by a process that could not hold it."""

import gzip
import subprocess
import sys
import tarfile

import duckdb

import ml
from ml.warehouse.project import ROOT

HUGE = 1 << 32
CAPPED_BUILDS = """
import resource, sys
from ml.errors import IcuriskError
from ml.warehouse.building.build import build

resource.setrlimit(resource.RLIMIT_DATA, (1 << 30,) * 2)
resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 26,) * 2)
for raw in sys.argv[2:]:
    try:
        build(raw, sys.argv[1], hours=10**9 if raw.endswith("window") else 48)
    except IcuriskError as error:
        print(error)
"""


def write(path, start, size=None):
    """Padded to `size` with zeros, which take no room on disk."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        file.write(start)
        file.truncate(size)


def test_the_limits_hold_under_a_memory_cap(tmp_path):
    record = b"Time,Parameter,Value\n00:00,RecordID,1\n"
    member = tarfile.TarInfo("1.txt")
    member.size = HUGE
    zeros = gzip.compress(bytes(1 << 24)) * (HUGE >> 24)
    write(tmp_path / "packed" / "stays.csv.gz", zeros)
    write(tmp_path / "half" / "stays.csv", b"stay_id,admitted_at,age\n", HUGE)
    write(tmp_path / "record" / "set-a" / "1.txt", record, HUGE)
    write(tmp_path / "set-a.tar.gz", gzip.compress(member.tobuf()) + zeros)
    write(tmp_path / "window" / "1.txt", record)
    causes = {
        "packed": "stays.csv.gz has a line of over 2 MB",
        "half": "stays.csv has a line of over 2 MB",
        "record": "1.txt is too large",
        "record/set-a/1.txt": "1.txt is too large",
        "set-a.tar.gz": "over 200 times its size",
        "window": "hours must be a whole number from 1 to 720",
    }

    paths = [tmp_path / name for name in ["out/w.duckdb", *causes]]
    command = [sys.executable, "-c", CAPPED_BUILDS, *paths]
    messages = subprocess.check_output(command, cwd=ROOT, text=True).splitlines()

    for cause, message in zip(causes.values(), messages, strict=True):
        assert cause in message
    assert not paths[0].exists()


def test_a_stay_of_a_million_readings_builds_in_little_memory(tmp_path, monkeypatch):
    monkeypatch.setenv("ICURISK_MEMORY", "300MB")
    (tmp_path / "stays.csv").write_text("stay_id,admitted_at,age\n1,2024-03-13 10:00,70\n")
    duckdb.sql(f"""copy (
        select 1 as stay_id, timestamp '2024-03-13 10:00' + to_milliseconds(172 * range) as time,
            'heart_rate' as variable, 60 + range % 40 as value
        from range(1e6::int)) to '{tmp_path}/observations.parquet'""")
    db = ml.build(tmp_path, tmp_path / "w.duckdb")
    assert ml.query("select count(*) from window_observations", db).iloc[0, 0] == 1_000_000
