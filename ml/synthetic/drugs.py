"""Drugs and fluids. Those that share an indication are given together."""

import numpy as np
import pandas as pd

from ml.synthetic.patients import HOURS, Patients, catalogue

ORDER_HOURS = 4  # orders are reviewed this often
REVIEWS = (HOURS >= 0) & (HOURS % ORDER_HOURS == 0)


def draw_drugs(rng: np.random.Generator, patients: Patients) -> pd.DataFrame:
    """One row per administration, with its drug's catalogue entry. Boluses have no rate."""
    severity = patients.severity[:, REVIEWS]
    orders = []
    for indication, indicated in _indications(rng, patients).items():
        start = HOURS[REVIEWS] * 60 + rng.integers(0, ORDER_HOURS * 60 - 60, severity.shape)
        given = indicated & (rng.random(severity.shape) < 0.7)
        given &= start + 1 < patients.stays[["icu_minutes"]].to_numpy()
        stays = patients.stays[["stay", "weight", "icu_minutes"]].iloc[np.nonzero(given)[0]]
        until_review = ORDER_HOURS * 60 - start[given] % (ORDER_HOURS * 60)
        orders.append(
            stays.assign(
                indication=indication,
                start=start[given],
                end=np.minimum(start[given] + until_review, stays["icu_minutes"]),
                severity=severity[given],
            )
        )
    drugs = pd.concat(orders).merge(catalogue("drugs"), on="indication")
    change = 0.25 * drugs["severity"] + 0.3 * rng.standard_normal(len(drugs))
    dose = (drugs["typical"] * np.exp(change)).round(3)
    is_bolus = drugs["rate_unit"].isna()
    kilograms = drugs["weight"].where(drugs["rate_unit"].str.contains("/kg/"), 1)
    drugs["end"] = drugs["end"].mask(is_bolus, drugs["start"] + 1)
    drugs["rate"] = dose.mask(is_bolus)
    hours = (drugs["end"] - drugs["start"]) / 60
    infused = drugs["rate"] * drugs["amount_per_rate_hour"] * kilograms * hours
    drugs["amount"] = infused.fillna(dose).round(3)
    return drugs.sort_values(["stay", "start"], ignore_index=True)


def _indications(rng: np.random.Generator, patients: Patients) -> dict[str, np.ndarray]:
    """[stay, review] for each indication, or [stay, 1] where it lasts."""
    severity, ventilated = patients.severity[:, REVIEWS], patients.ventilated[:, REVIEWS]

    def disposition() -> np.ndarray:
        return rng.standard_normal((len(severity), 1))

    deep = severity + disposition() > 0.5
    return {
        "maintenance": disposition() > -1.5,
        "shock": severity + 0.7 * disposition() > 0.8,
        "deep_sedation": ventilated & deep,
        "light_sedation": ventilated & ~deep,
        "overload": disposition() > 0.6,
        "hyperglycaemia": 0.3 * severity + disposition() > 0.6,
        "thrombosis": disposition() > 1,
        "pain": ~ventilated & (disposition() > 0.3),
        "arrhythmia": patients.stays[["arrhythmia"]].to_numpy(),
        "vasoplegia": patients.stays[["vasoplegia"]].to_numpy(),
    }
