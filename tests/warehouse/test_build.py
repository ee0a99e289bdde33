"""`build`: rebuilding, and the faults that must lose nothing."""

import os
import resource
import shutil
import signal
import subprocess
import sys
import time

import duckdb
import pytest

from ml.errors import IcuriskError
from ml.warehouse.building import build as building
from ml.warehouse.building.build import build
from ml.warehouse.building.scoring import open_for_scoring, seeds_in_force
from ml.warehouse.building.seeds import merge_seeds, shipped_seeds
from ml.warehouse.connection import connect, print_query, query
from ml.warehouse.project import ROOT


@pytest.fixture
def db(built, tmp_path):
    """A copy of the warehouse, with a table of the user's."""
    copy = shutil.copy(built.db, tmp_path / "copy.duckdb")
    with duckdb.connect(copy) as connection:
        connection.execute("create table notes as select 'mine' as note")
    return copy


def assert_intact(db, hours=48):
    facts = "select hours, finished, note, exists (from observations) from build_info, notes"
    assert query(facts, db).to_numpy().tolist() == [[hours, True, "mine", True]]


def start_build(raw, db, **options):
    code = (
        "import signal, sys; from ml.warehouse.building.build import build\n"
        # A background job inherits an ignored Ctrl-C.
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "build(*sys.argv[1:], hours=12)"
    )
    command = [sys.executable, "-c", code, raw, db]
    return subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE, text=True, **options)


def test_the_warehouse_is_finished_and_keeps_its_seeds(built):
    sizes = "select count(*), sum(died_in_hospital::int), (select count(*) from hourly) from cohort"
    with connect(built.db) as connection:
        assert connection.sql(sizes).fetchall() == [(6, 1, 6 * 48)]
        assert connection.sql("from build_info").fetchall() == [
            (1, "physionet2012", 48, 18, False, "readings", False, True)
        ]
        assert seeds_in_force(connection) == shipped_seeds()


def test_a_new_window_and_cohort_read_no_raw_file(built, db, monkeypatch):
    monkeypatch.delattr(building, "locate")
    build(built.raw, db, hours=12, min_age=50)
    assert_intact(db, hours=12)
    older = query("select count(*) from stays where age >= 50", db).iloc[0, 0]
    assert 0 < older < 6
    assert len(query("from hourly", db)) == older * 12
    assert query("from cohort_attrition order by step", db)["stays_left"].iloc[-1] == older


def test_changed_seeds_are_not_reused_and_a_failed_build_loses_nothing(built, db, tmp_path):
    (tmp_path / "variables.csv").write_text("variable,minimum,maximum\nheart_rate,999,1000\n")
    with pytest.raises(IcuriskError, match="heart_rate are outside its plausible range"):
        build(built.raw, db, seeds=tmp_path)
    assert_intact(db)
    assert not list(tmp_path.glob(".icurisk*"))


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_build_loses_nothing_and_blocks_nobody(built, db, tmp_path, how):
    with start_build(built.raw, db) as process:
        while not list(tmp_path.glob(".icurisk*/draft/dbt_project.yml")):
            assert process.poll() is None
            time.sleep(0.02)
        with pytest.raises(IcuriskError, match="Another build"):
            build(built.raw, db)
        process.send_signal(how)
    assert_intact(db)
    with pytest.raises(IcuriskError, match="No dataset was recognised"):
        build(tmp_path, db)
    assert not list(tmp_path.glob(".icurisk*"))


def test_a_full_disk_loses_nothing(built, db):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (db.stat().st_size // 2,) * 2)

    with start_build(built.raw, db, preexec_fn=limit_file_size) as process:
        assert "IcuriskError: The disk is full" in process.stderr.read()
    assert_intact(db)


def test_a_warehouse_held_open_elsewhere_is_left_alone(built, db):
    code = (
        "import duckdb, sys; held = duckdb.connect(sys.argv[1], True); print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code, db], **pipes) as holder:
        holder.stdout.readline()
        with pytest.raises(IcuriskError, match="is open elsewhere"):
            build(built.raw, db)
        holder.communicate(b"\n")
    with connect(db), pytest.raises(IcuriskError, match="is open elsewhere"):
        build(built.raw, db)


def test_other_files_are_not_overwritten(built, tmp_path):
    with duckdb.connect(tmp_path / "study.duckdb") as connection:
        connection.execute("create table cohort as select 1")
    with pytest.raises(IcuriskError, match="would replace its table cohort"):
        build(built.raw, tmp_path / "study.duckdb")
    (tmp_path / "thesis.csv").write_text("years,of\nwork,here\n")
    with pytest.raises(IcuriskError, match="cannot be opened as a warehouse"):
        build(built.raw, tmp_path / "thesis.csv")
    assert (tmp_path / "thesis.csv").read_text() == "years,of\nwork,here\n"


@pytest.mark.parametrize(
    ("change", "model", "message"),
    [
        ("finished = false", {}, "did not finish"),
        ("format_version = 2", {}, "newer icurisk"),
        ("hours = 24", {}, "48-hour window"),
        ("min_age = 0", {}, "ages from 18"),
        ("hours = 48", {"variables.csv": "variable,minimum,maximum\ncrp,0,9"}, "row for crp"),
    ],
)
def test_scoring_refuses_a_warehouse_that_does_not_fit(db, change, model, message):
    with open_for_scoring(db, hours=48, seeds=shipped_seeds(), min_age=18) as connection:
        assert connection.sql("select note from notes").fetchall() == [("mine",)]
    with duckdb.connect(db) as connection:
        connection.execute(f"update build_info set {change}")
    with (
        pytest.raises(IcuriskError, match=message),
        open_for_scoring(db, hours=48, seeds=merge_seeds(model), min_age=18),
    ):
        pass


def test_queries_only_read_and_their_text_stays_text(db, capsys):
    print_query("select '=1+1' as item, -2.5 as change, null as gap", db, csv=True)
    assert capsys.readouterr().out == "item,change,gap\n'=1+1,-2.5,\n"
    with pytest.raises(IcuriskError, match="read-only"):
        query("drop table notes", db)
    with pytest.raises(IcuriskError, match="Run `icurisk build"):
        query("select 1", db.with_name("absent.duckdb"))


def plain_dbt(folder, *arguments):
    environment = os.environ | {
        "ICURISK_DB": str(folder / "plain.duckdb"),
        "DBT_TARGET_PATH": str(folder / "target"),
        "DBT_LOG_PATH": str(folder / "logs"),
    }
    command = [sys.executable, "-c", "from dbt.cli.main import cli; cli()", *arguments]
    return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)


def test_plain_dbt_builds_and_passes_the_unit_tests(physionet, tmp_path, monkeypatch):
    def state():
        return (
            query("select hours, finished from build_info", tmp_path / "plain.duckdb")
            .iloc[0]
            .tolist()
        )

    monkeypatch.setenv("ICURISK_RAW", str(tmp_path / "raw" / "set-a"))
    assert "icurisk download physionet2012" in plain_dbt(tmp_path, "build").stdout

    physionet.write(tmp_path / "raw", physionet.random_records(0), died={"140001"})
    result = plain_dbt(tmp_path, "build")
    assert result.returncode == 0, result.stdout
    assert "death_records_follow_one_rule" in result.stdout
    assert state() == [48, True]
    assert query("from cohort", tmp_path / "plain.duckdb")["died_in_hospital"].sum() == 1

    monkeypatch.setenv("ICURISK_HOURS", "49")
    assert "cover 48 hours" in plain_dbt(tmp_path, "build", "--select", "build_info").stdout
    assert state() == [48, False]
