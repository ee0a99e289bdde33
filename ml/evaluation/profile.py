"""What a cohort looks like in aggregate, and how other stays differ from it."""

from typing import Any

import numpy as np

from ml.warehouse.marts.stays import Stays

# Fewer stays than this neither describe a variable nor stay anonymous in its quantiles.
FEWEST_STAYS = 10
QUANTILES = {"p5": 0.05, "p25": 0.25, "median": 0.5, "p75": 0.75, "p95": 0.95}
ROUTINE_SHARE = 0.6
# Charting habits alone (a cuff for a line) lower a share a lot, so only near-absence counts.
ABSENT_SHARE = 0.02
CHANCE = 0.01


def variable_profile(stays: Stays) -> dict[str, dict[str, Any]]:
    """For each variable, the share of stays that have it and quantiles of their mean values."""
    hours = (~np.isnan(stays.grid)).sum(axis=1)
    means = np.nansum(stays.grid, axis=1) / np.maximum(hours, 1)
    profile = {}
    for column, name in enumerate(stays.variable_names):
        values = means[hours[:, column] > 0, column]
        profile[name] = {"measured": len(values) / len(stays)}
        if len(values) >= FEWEST_STAYS:
            profile[name] |= {key: float(np.quantile(values, q)) for key, q in QUANTILES.items()}
    return profile


def describe_drift(training: dict[str, dict[str, Any]], stays: Stays) -> list[str]:
    """Sentences on how these stays are unlike the training stays; none if they are alike."""
    here = variable_profile(stays)
    missing, messages = [], []
    for variable in stays.variables:
        then, now = training[variable.name], here[variable.name]
        surprising = (1 - then["measured"]) ** len(stays) < max(CHANCE, 0.05 / len(stays))
        if then["measured"] >= ROUTINE_SHARE and now["measured"] <= ABSENT_SHARE and surprising:
            missing.append(variable.name)
        if "median" in then and "median" in now and variable.kind != "flag":
            margin = (then["p75"] - then["p25"]) / 2
            if not then["p5"] - margin <= now["median"] <= then["p95"] + margin:
                messages.append(
                    f"The median {variable.name} is {now['median']:.3g} here and was "
                    f"{then['median']:.3g} {variable.unit} in training. Check its unit."
                )
    if missing:
        messages.append(
            f"Most training stays had {', '.join(missing)}, which these stays lack (never charted, "
            "or dropped for its name, unit or range). The risks may be less accurate."
        )
    return messages
