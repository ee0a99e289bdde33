"""The typical training stay, which explanations compare with. It is made of medians alone."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ml.evaluation.profile import variable_profile
from ml.warehouse.ragged import Ragged
from ml.warehouse.stays import Stays


def describe_typical(stays: Stays) -> dict[str, Any]:
    """Plain JSON. Whatever most stays lack, the typical stay lacks too."""
    hours_measured = np.median((~np.isnan(stays.grid)).sum(axis=1), axis=0).astype(int)
    profile = variable_profile(stays)
    common = stays.summaries.loc[:, stays.summaries.notna().mean() > 0.5]
    descriptors = {name: stays.descriptors[name].mode().get(0) for name in ("sex", "icu_type")}
    ages = stays.descriptors["age"].dropna()
    return {
        "descriptors": descriptors | {"age": round(ages.median()) if len(ages) else None},
        "variables": {
            name: {"value": profile[name]["median"], "hours": int(hours)}
            for name, hours in zip(stays.variable_names, hours_measured, strict=True)
            if hours and "median" in profile[name]
        },
        "summaries": {name: float(f"{value:.5g}") for name, value in common.median().items()},
        "reading_events": list(stays.words) if stays.event_kind == "readings" else [],
    }


def typical_stay(typical: dict[str, Any], like: Stays) -> Stays:
    """One stay with steady typical values, measured as often as is typical, and no drugs.

    Its `words` begin with those of `like`.
    """
    grid = np.full((like.hours, len(like.variables)), np.nan, np.float32)
    for column, name in enumerate(like.variable_names):
        if usual := typical["variables"].get(name):
            hours = (np.arange(usual["hours"]) + 0.5) * like.hours / usual["hours"]
            grid[hours.astype(int), column] = usual["value"]
    variable, hour = np.nonzero(~np.isnan(grid.T))
    readings = pd.DataFrame(
        {"variable": variable, "minute": 60 * hour + 30, "value": grid[hour, variable]}
    )
    words = tuple(dict.fromkeys([*like.words, *typical["reading_events"]]))
    names = np.array(like.variable_names)[variable]
    events = readings.assign(
        word=pd.Index(words).get_indexer(names),
        end_minute=readings["minute"],
        amount=readings["value"],
        total_amount=np.nan,
        rate=np.nan,
        is_bolus=True,
    )[np.isin(names, typical["reading_events"])]
    return replace(
        like.take(np.zeros(1, int)),
        descriptors=like.descriptors.iloc[:1].assign(**typical["descriptors"]),
        grid=grid[None],
        readings=_one_stay(readings, like.readings),
        events=_one_stay(events.sort_values(["minute", "word"]), like.events),
        words=words,
        summaries=pd.DataFrame(
            [typical["summaries"]], columns=like.summaries.columns, dtype=np.float32
        ),
    )


def _one_stay(rows: pd.DataFrame, like: Ragged) -> Ragged:
    columns = {name: rows[name].to_numpy(each.dtype) for name, each in like.columns.items()}
    return Ragged(np.array([0, len(rows)]), columns)
