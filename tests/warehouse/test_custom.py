"""A hospital's own tables. Every case has the same headers, so dbt compiles them once."""

import random
from datetime import datetime, timedelta

import pandas as pd
import pytest

from ml.errors import IcuriskError
from ml.warehouse.building.seeds import merge_seeds

SEEDS = merge_seeds(
    {
        "variables.csv": "variable,unit,minimum,maximum\norder,mg/L,0,500\n",
        "custom_items.csv": "item,variable\nPulse,heart_rate\n",
    }
)
ADMITTED = datetime(2024, 3, 13, 10, 0, 30)
HEADERS = {
    "Stays.CSV": (
        "stay_id,patient_id,admitted_at,discharged_at,age,sex,icu_type,died_in_hospital,died_at"
    ),
    "observations.csv": "stay_id,time,variable,value,unit",
    "infusions.csv": "stay_id,item,started_at,ended_at,rate,amount,unit",
}
STAY = "007,p,2024-03-13 10:00:30,2024-03-20 10:00,70.5,Female,MICU,no,"
READING = "007,2024-03-13 11:00,heart_rate,80.5,"
INFUSION = "007,Levophed,2024-03-13 11:00:30,2024-03-13 12:00:30,0.1,,mcg/kg/min"


@pytest.fixture
def read_custom(read_tables, tmp_path):
    def read(*tables, stays=(), observations=(), infusions=()):
        rows = [[STAY, *stays], [READING, *observations], [INFUSION, *infusions]]
        for (name, header), lines in zip(HEADERS.items(), rows, strict=True):
            (tmp_path / name).write_text("\n".join([header, *lines]), encoding="utf-8")
        return read_tables(tmp_path, *tables, seeds=SEEDS)

    return read


@pytest.mark.parametrize("seed", [0, 1])
def test_sql_agrees_with_a_plain_reading(read_custom, seed):
    charted = [  # name, unit, variable, conversion, plausible range
        ("PULSE", "bpm", "heart_rate", lambda x: x, 10, 300),
        ("temperature", "deg F", "temperature", lambda x: (x - 32) / 1.8, 24, 45),
        ("creatinine", "µmol/L", "creatinine", lambda x: x / 88.42, 0.05, 35),
        ("fio2", "%", "fio2", lambda x: x / 100, 0.2, 1),
        ("platelets", "x10^9/L", "platelets", lambda x: x, 1, 2500),
        ("order", "", "order", lambda x: x, 0, 500),
        ("shoe size", "EU", None, lambda x: x, 0, 0),
    ]
    rng, lines, expected = random.Random(seed), [], [("heart_rate", 59, 60, 80.5)]
    for _ in range(300):
        name, unit, variable, convert, lowest, highest = rng.choice(charted)
        stay, seconds = rng.choice(["007", "007", "70"]), rng.randrange(-100_000, 200_000)
        value = round(rng.uniform(2, 130), 2)
        lines.append(f"{stay},{ADMITTED + timedelta(seconds=seconds)},{name},{value},{unit}")
        if stay == "007" and seconds >= -86_400 and lowest <= convert(value) <= highest:
            expected.append((variable, seconds // 60, -(-seconds // 60), convert(value)))

    observations, counted = read_custom(
        "select * exclude (stay_id) from observations",
        "select sum(row_count) from data_quality where source_table = 'observations'",
        observations=lines,
    )

    expected.sort()
    assert [row[:3] for row in observations] == [row[:3] for row in expected]
    assert [row[3] for row in observations] == pytest.approx([row[3] for row in expected], rel=1e-4)
    assert counted == [(301,)]


def test_stays_flags_infusions_and_an_added_variable(read_custom):
    stays, reasons, hourly, infusions, fates = read_custom(
        "select stay_id, sex, icu_type, died_in_hospital, died_within_30_days from stays",
        "from eligibility",
        'select hour, ventilated, "order" from hourly where coalesce(ventilated, "order") > 0',
        "select item, start_minute, end_minute from infusions",
        "select fate, row_count from data_quality where fate <> 'kept'",
        stays=[
            STAY,
            "8,q,2024-03-13 10:00,2024-03-15 10:00,60,M,Burns,TRUE,2024-03-15",
            "9,r,2024-03-13 10:00,,9,Not known,Cardiac surgery,NA,",
        ],
        observations=[
            "007,2024-03-13 12:30,ventilated,yes,",
            "007,2024-03-13 13:30,ventilated,0,",
            "007,2024-03-13 14:30,order,12,mg/l",
            "007,2024-03-13 14:30,troponin_t,<0.01,ng/mL",
        ],
    )
    assert stays == [
        ("007", "female", "medical", False, None),
        ("8", "male", "other", True, True),
        ("9", None, "cardiac_surgery", None, None),
    ]
    assert reasons == [("007", None), ("8", None), ("9", "younger than 18")]
    assert hourly == [(2, 1, None), (4, None, 12)]
    assert infusions == [("norepinephrine", 60, 120)]
    assert fates == [("duplicate", 1), ("flag not set", 1), ("no number", 1)]


def test_overlapping_exports_count_nothing_twice(read_custom):
    urine = "007,2024-03-13 12:00,urine,100,mL"
    totals, infusions, repeats = read_custom(
        "select sum(urine) from hourly",
        "select word from events",
        "select source_table, row_count from data_quality where fate = 'duplicate'",
        observations=[urine, urine, urine, urine.replace("100", "50")],
        infusions=[INFUSION, INFUSION.replace("Levophed", "Normal\xa0 saline")],
    )
    assert totals == [(150,)]
    assert infusions == [("norepinephrine",), ("saline 0.9%",)]
    assert repeats == [("infusions", 1), ("observations", 2)]


@pytest.mark.parametrize(
    ("rows", "problem"),
    [
        (
            {"observations": [f"007,2024-03-1{n},lactate,2," for n in range(4, 9)]},
            "of lactate have",
        ),
        (
            {"stays": [f"{n},q,2024-03-13 10:00,2024-03-15,60,,,," for n in range(5)]},
            "discharged_at",
        ),
        ({"infusions": [f"{n}{INFUSION}" for n in (1, 2)]}, "infusions have no time or match no"),
    ],
)
def test_lost_times_of_day_and_stray_infusions_are_problems(read_custom, rows, problem):
    [[(found,)]] = read_custom("from dataset_problems", **rows)
    assert problem in found


def test_a_date_of_death_counts_by_the_hospitals_calendar(read_tables, tmp_path):
    def read(died_at):
        stay = "1,p,2024-03-13 05:00+10:00,2024-03-15 18:00+10:00,70,,,yes"
        rows = [f"{stay},{died_at}", "1,2024-03-13 11:00Z,heart_rate,80.5,", ""]
        for (name, header), row in zip(HEADERS.items(), rows, strict=True):
            (tmp_path / name).write_text(f"{header}\n{row}\n")
        return read_tables(tmp_path, "select death_minute, days_to_death from stays", seeds=SEEDS)

    assert read("2024-03-15 00:00+10:00") == [[(None, 2)]]
    with pytest.raises(IcuriskError, match=r"died_at .* time zone"):
        read("2024-03-15")


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_rows_that_differ_in_a_further_column_are_no_repeats(read_tables, tmp_path, suffix):
    (tmp_path / "stays.csv").write_text(f"{HEADERS['Stays.CSV']}\n{STAY}\n")
    drains = pd.DataFrame({"site": ["left", "right", "right", None]}, index=[9, 4, 7, 1])
    drains = drains.assign(stay_id="007", time="2024-03-13 12:00", variable="urine", value=100)
    getattr(drains, f"to_{suffix}")(tmp_path / f"observations.{suffix}")
    assert read_tables(tmp_path, "select sum(urine) from hourly") == [[(300,)]]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ({"stays": [STAY.replace("70.5", "71")]}, "Stays.CSV has stay 007 twice"),
        ({"stays": ["8,q,2024-03-13 10:00,,60,1,,,"]}, 'Stays.CSV, column sex: "1" is not'),
        ({"stays": ["8,q,2024-03-13 10:00,,60,Hombre,,,"]}, "is not female, male, other"),
        ({"observations": [READING[2:]]}, "observations.csv has the stay 7, but .* 007"),
        ({"infusions": [f"0{INFUSION}"]}, "infusions.csv has the stay 0007, but .* 007"),
        ({"stays": ["8,q,2024-03-13 10:00,,6"]}, "Stays.CSV ends in the middle of a row"),
        (
            {"observations": ["007,2024-03-13 11:00,glucose,5,furlongs"]},
            'observations.csv has glucose in the unknown unit "furlongs"',
        ),
        (
            {"observations": ["007,2024-03-13T11:00:00+01:00,glucose,90,"]},
            "observations.csv, column time and stays.admitted_at differ .* time zone",
        ),
    ],
)
def test_what_is_ambiguous_is_refused(read_custom, rows, message):
    with pytest.raises(IcuriskError, match=message):
        read_custom(**rows)
