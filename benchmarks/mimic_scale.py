"""Build the MIMIC-III demo replicated to the full database's size, beside a bare DuckDB scan.

    python -m benchmarks.mimic_scale DEMO WORK [--copies 44 436]

DEMO is the folder of the MIMIC-III demo. Replicas are kept under WORK and reused: 436 copies
take 5 GB. Writing them needs `isal`.
"""

import argparse
import csv
import gzip
import io
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from isal import igzip

DICTIONARIES = ("D_ITEMS", "D_LABITEMS")
PATIENT_TABLES = (
    *("PATIENTS", "ADMISSIONS", "ICUSTAYS", "SERVICES", "DIAGNOSES_ICD", "CHARTEVENTS"),
    *("LABEVENTS", "OUTPUTEVENTS", "INPUTEVENTS_CV", "INPUTEVENTS_MV", "PROCEDUREEVENTS_MV"),
)
ID_COLUMNS = {"subject_id", "hadm_id", "icustay_id"}
PLACEHOLDER = "\x01"

# count(column) makes the reader parse every column; the sniffer alone misjudges the quoting.
SCAN = """
import sys, duckdb, pathlib
duckdb.execute("set enable_progress_bar = false")
for file in pathlib.Path(sys.argv[1]).glob("*.csv.gz"):
    duckdb.execute(
        "select count(columns(*)) from read_csv(?, quote='\\"', escape='\\"', all_varchar=true)",
        [str(file)],
    ).fetchall()
"""
BUILD = """
import sys, pathlib
from ml.warehouse.building.build import build
build(pathlib.Path(sys.argv[1]), pathlib.Path(sys.argv[2]), hours=int(sys.argv[3]))
"""


@dataclass
class Cost:
    seconds: float
    cpu_seconds: float
    peak_gb: float


def read_demo_table(demo: Path, table: str) -> str:
    file = next(demo.glob(f"{table}.csv*"))
    content = file.read_bytes()
    return (gzip.decompress(content) if file.suffix == ".gz" else content).decode()


def template(text: str) -> tuple[bytes, bytes]:
    """A table's header, and its rows with a placeholder before every id."""
    rows = csv.reader(io.StringIO(text))
    header = next(rows)
    is_id = [name.lower() in ID_COLUMNS for name in header]
    body = io.StringIO()
    csv.writer(body, lineterminator="\n").writerows(
        [
            PLACEHOLDER + cell if shift and cell else cell
            for cell, shift in zip(row, is_id, strict=True)
        ]
        for row in rows
    )
    return f"{','.join(header)}\n".encode(), body.getvalue().encode()


def replicate(demo: Path, folder: Path, copies: int) -> None:
    """Write the demo `copies` times over, each copy a gzip member with its own id prefix."""
    if folder.exists():
        return
    partial = folder.with_suffix(".partial")
    partial.mkdir(parents=True, exist_ok=True)
    for table in DICTIONARIES:
        content = read_demo_table(demo, table).encode()
        (partial / f"{table}.csv.gz").write_bytes(igzip.compress(content))
    for table in PATIENT_TABLES:
        header, body = template(read_demo_table(demo, table))
        with (partial / f"{table}.csv.gz").open("wb") as file:
            file.write(igzip.compress(header))
            for prefix in range(100, 100 + copies):
                file.write(igzip.compress(body.replace(PLACEHOLDER.encode(), b"%d" % prefix)))
    partial.rename(folder)


def measure(program: str, *arguments: object) -> Cost:
    """Run Python code in a process of its own."""
    started = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-c", program, *map(str, arguments)])
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit("The measured process failed.")
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, peak_bytes / 1e9)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("demo", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--copies", type=int, nargs="+", default=[44, 436])
    options = parser.parse_args()

    lines = [f"{'copies':>6}  {'work':<12}{'seconds':>9}{'CPU s':>9}{'peak GB':>9}  ratio"]
    for copies in options.copies:
        raw = options.work / f"x{copies}"
        replicate(options.demo, raw, copies)
        database = options.work / f"warehouse_x{copies}.duckdb"
        database.unlink(missing_ok=True)
        scan = measure(SCAN, raw)
        build = measure(BUILD, raw, database, 48)
        window = measure(BUILD, raw, database, 24)
        for work, cost, ratio in (
            ("bare scan", scan, ""),
            ("build", build, f"{build.seconds / scan.seconds:.2f} × the scan"),
            ("new window", window, f"{window.seconds / build.seconds:.0%} of the build"),
        ):
            lines.append(
                f"{copies:>6}  {work:<12}{cost.seconds:>9.1f}{cost.cpu_seconds:>9.1f}"
                f"{cost.peak_gb:>9.2f}  {ratio}"
            )
    print("\n".join(lines))


if __name__ == "__main__":
    main()
