import numpy as np
import pandas as pd
import pytest

from ml.warehouse.marts.ragged import Ragged
from ml.warehouse.marts.stays import Stays, Variable

VARIABLES = (
    Variable("heart_rate", "Heart rate", "bpm", "level", 10, 300, False),
    Variable("mean_bp", "Mean pressure", "mmHg", "level", 10, 250, False),
    Variable("lactate", "Lactate", "mmol/L", "level", 0.1, 40, True),
    Variable("spo2", "Saturation", "%", "level", 20, 100, False),
    Variable("urine", "Urine", "mL", "amount", 0, 6000, True),
    Variable("ventilated", "Ventilated", "", "flag", 1, 1, False),
)
NAMES = [variable.name for variable in VARIABLES]


def stays_from(rows, count, hours, icu_types="medical"):
    table = pd.DataFrame(rows, columns=["stay", "variable", "minute", "value"])
    table["variable"] = table["variable"].map(NAMES.index)
    table = table.astype({"stay": int, "variable": "int16", "minute": "f4", "value": "f4"})
    table = table.sort_values(list(table.columns))
    table["hour"] = np.minimum(table["minute"] // 60, hours - 1).astype(int)
    means = table.groupby(["stay", "hour", "variable"], as_index=False)["value"].mean()
    grid = np.full((count, hours, len(VARIABLES)), np.nan, np.float32)
    grid[means["stay"], means["hour"], means["variable"]] = means["value"]
    ids = [f"stay-{number}" for number in range(count)]
    descriptors = pd.DataFrame(
        {"stay_id": ids, "patient_id": ids, "age": np.nan, "sex": None, "icu_type": icu_types}
    )
    columns = {name: table[name].to_numpy() for name in ("variable", "minute", "value")}
    readings = Ragged.from_rows(table["stay"].to_numpy(), count, columns)
    no_events, blank = Ragged(np.zeros(count + 1, int), {}), pd.DataFrame(index=range(count))
    return Stays(
        hours, VARIABLES, descriptors, grid, readings, no_events, (), "readings", blank, blank
    )


def simulated(count, seed, hours=12):
    """Heart rate and pressure drift, and jump together. Saturation is never measured."""
    random, rows = np.random.default_rng(seed), []
    for stay in range(count):
        drift = random.normal(0, 3, (3, 1)) + random.normal(0, 0.5, (3, hours)).cumsum(axis=1)
        jumps = random.normal(0, 1, hours)
        values = {
            "heart_rate": (0.8, 90 + 4 * (drift[0] + jumps)),
            "mean_bp": (0.8, 80 + 3 * (drift[1] - jumps)),
            "lactate": (0.2, np.exp(0.7 + drift[2] / 8)),
            "urine": (0.5, random.uniform(10, 200, hours)),
            "ventilated": (0.2, np.ones(hours)),
        }
        for name, (chance, series) in values.items():
            measured = np.flatnonzero(random.random(hours) < chance)
            rows += [(stay, name, 60 * hour + 30, series[hour]) for hour in measured]
    return stays_from(rows, count, hours)


@pytest.fixture(scope="session")
def make_stays():
    """From rows of stay position, variable, minute and value."""
    return stays_from


@pytest.fixture(scope="session")
def simulate_stays():
    return simulated


@pytest.fixture(scope="session")
def make_series():
    """From a pair of minutes and values for each series."""

    def make(pairs):
        offsets = np.cumsum([0, *(len(minutes) for minutes, _ in pairs)])
        minutes, values = (np.concatenate(each).astype(float) for each in zip(*pairs, strict=True))
        return Ragged(offsets, {"minute": minutes, "value": values})

    return make
