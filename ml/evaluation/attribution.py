"""Why a model gives a risk: Shapley values of a stay's parts, against the typical stay.

The model only ever scores altered copies of the stay, so one method serves every family.
"""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import torch
from captum.attr import ShapleyValueSampling
from scipy.special import expit

from ml.evaluation.attribution_parts import OTHER_DRUGS, Parts
from ml.evaluation.disclosure import common_words
from ml.evaluation.typical import typical_stay
from ml.models.fitting.calibrated import CalibratedModel
from ml.warehouse.marts.stays import Stays

HOUR_BLOCKS = 4
ORDERS_FOR_A_STAY = 8
STAYS_FOR_A_COHORT = 64
DRUGS_FOR_A_COHORT = 15
COPIES_AT_ONCE = 1024


@dataclass(frozen=True)
class Attribution:
    risk: float
    typical_risk: float
    # kind, name, label, from_hour, to_hour, contribution; these sum to risk - typical_risk
    contributions: pd.DataFrame


def attribute_stay(model: CalibratedModel, stay: Stays, typical: dict[str, Any]) -> Attribution:
    sees_hours = bool(model.views & {"grid", "events"})
    reference = typical_stay(typical, stay)
    parts = Parts(
        stay,
        reference,
        block_hours=math.ceil(stay.hours / HOUR_BLOCKS) if sees_hours else None,
        drugs=set(reference.words) if "events" in model.views else (),
    )
    shares = _shapley_values(model, parts, np.zeros(ORDERS_FOR_A_STAY, int)).mean(axis=0)
    logit, typical_logit = model.logits(stay)[0], model.logits(reference)[0]
    risk, typical_risk = expit(logit), expit(typical_logit)
    # Log-odds are nearly additive, so few orders suffice. One factor then turns them into risk.
    gap = logit - typical_logit
    slope = (risk - typical_risk) / gap if abs(gap) > 1e-6 else risk * (1 - risk)
    table = pd.DataFrame(parts.parts).assign(contribution=slope * shares)
    table = table.astype({"from_hour": "Int64", "to_hour": "Int64"})[np.abs(shares) > 1e-6]
    table = table.sort_values("contribution", key=np.abs, ascending=False, ignore_index=True)
    return Attribution(float(risk), float(typical_risk), table)


def cohort_drivers(model: CalibratedModel, stays: Stays, typical: dict[str, Any]) -> pd.Series:
    """Each part's mean absolute effect on the log-odds, by label, the largest first.

    It is estimated from a sample of the stays and the first fold's model, to bound its cost.
    """
    drugs = []
    if "events" in model.views:
        drugs = [*common_words(stays)[:DRUGS_FOR_A_COHORT], OTHER_DRUGS]
    sample = stays.take(np.random.default_rng(0).permutation(len(stays))[:STAYS_FOR_A_COHORT])
    parts = Parts(sample, typical_stay(typical, sample), block_hours=None, drugs=drugs)
    shares = _shapley_values(replace(model, folds=model.folds[:1]), parts, np.arange(len(sample)))
    effects = pd.Series(np.abs(shares).mean(axis=0), [part.label for part in parts.parts])
    return effects[effects > 1e-6].sort_values(ascending=False)


def _shapley_values(model: CalibratedModel, parts: Parts, positions: np.ndarray) -> np.ndarray:
    """[position, part] in log-odds, each row from one random order of the parts."""
    rows, count = len(positions), len(parts.parts)
    ranks = np.random.default_rng(0).permuted(np.tile(np.arange(count), (rows, 1)), axis=1)
    # An order and its reverse share any interaction of two parts exactly between them.
    ranks[1::2] = count - 1 - ranks[: rows - 1 : 2]

    def logits(turns_taken: torch.Tensor) -> torch.Tensor:
        row = np.arange(len(turns_taken)) % rows
        kept = np.take_along_axis(turns_taken.numpy() > 0, ranks[row], axis=1)
        return torch.from_numpy(model.logits(parts.altered(positions[row], kept)))

    # Captum walks all rows in one order, so its features are turns. `ranks` says whose.
    sampler = ShapleyValueSampling(logits)
    sampler.permutation_generator = lambda turns, _: [range(turns)]
    values = sampler.attribute(
        torch.ones(rows, count), n_samples=1, perturbations_per_eval=max(1, COPIES_AT_ONCE // rows)
    )
    return np.take_along_axis(values.double().numpy(), ranks, axis=1)
