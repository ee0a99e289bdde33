"""How the stays being scored are unlike the training stays."""

from typing import Any

from ml.evaluation.characteristics import categories
from ml.evaluation.profile import variable_profile
from ml.warehouse.marts.stays import Stays, Variable

ROUTINE_SHARE = 0.6
# Charting habits alone (a cuff for a line) lower a share a lot, so only near-absence counts.
ABSENT_SHARE = 0.02
CHANCE = 0.01


def variable_drift(training: dict[str, dict[str, Any]], stays: Stays) -> list[str]:
    """Sentences on variables that are missing or seem to be in another unit."""
    here = variable_profile(stays)
    missing, messages = [], []
    for variable in stays.variables:
        then, now = training[variable.name], here[variable.name]
        surprising = (1 - then["measured"]) ** len(stays) < max(CHANCE, 0.05 / len(stays))
        if then["measured"] >= ROUTINE_SHARE and now["measured"] <= ABSENT_SHARE and surprising:
            missing.append(variable.name)
        if "median" in then and "median" in now and variable.kind != "flag":
            lowest, highest = _usual_range(variable, then)
            if not lowest <= now["median"] <= highest:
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


def _usual_range(variable: Variable, quantiles: dict[str, float]) -> tuple[float, float]:
    """From the 5th to the 95th percentile, and half the quartiles' distance beyond each."""
    if variable.log_scale and quantiles["p25"] > 0:
        # As a difference, that margin would reach below 0 and hide every smaller unit.
        factor = (quantiles["p75"] / quantiles["p25"]) ** 0.5
        return quantiles["p5"] / factor, quantiles["p95"] * factor
    margin = (quantiles["p75"] - quantiles["p25"]) / 2
    return quantiles["p5"] - margin, quantiles["p95"] + margin


def patient_drift(characteristics: dict[str, Any], stays: Stays) -> list[str]:
    """A sentence on any sex, age band or ICU type that no training stay had."""
    unseen = [
        f"{title}: {name.lower()} ({count:,})"
        for title, groups in categories(stays).items()
        for name, count in groups.value_counts(sort=False).items()
        if count and characteristics["categories"][title][name][1] == 0
    ]
    if not unseen:
        return []
    return [f"Some stays are of a kind that the model never saw. {'; '.join(unseen)}."]
