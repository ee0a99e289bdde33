"""Build the MIMIC-III demo replicated to the full database's size, beside a bare DuckDB scan.

    python -m benchmarks.mimic_scale DEMO WORK [--copies 44 436]

DEMO is the folder of the MIMIC-III demo. Replicas are kept under WORK and reused: 436 copies
take 5 GB. Writing them needs `isal`.
"""

import argparse
import csv
import gzip
import io
import sys
from pathlib import Path

from isal import igzip

from benchmarks.cost import ICURISK, cost_of, print_header, print_row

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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("demo", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--copies", type=int, nargs="+", default=[44, 436])
    options = parser.parse_args()

    print_header()
    for copies in options.copies:
        raw = options.work / f"x{copies}"
        replicate(options.demo, raw, copies)
        database = options.work / f"warehouse_x{copies}.duckdb"
        database.unlink(missing_ok=True)
        scan = cost_of(sys.executable, "-c", SCAN, raw)
        print_row(f"A bare scan, {copies} copies", scan)
        build = cost_of(ICURISK, "build", raw, "--db", database)
        print_row("`icurisk build`", build, f"{build.seconds / scan.seconds:.2f} times the scan")
        window = cost_of(ICURISK, "build", raw, "--db", database, "--hours", 24)
        print_row("A new window", window, f"{window.seconds / build.seconds:.1%} of the build")


if __name__ == "__main__":
    main()
