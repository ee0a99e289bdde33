"""Discrimination, calibration and the Challenge's scores, with intervals by patient."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit, logit

METRICS = {
    "auroc": "AUROC",
    "auprc": "AUPRC",
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F1",
    "brier": "Brier score",
    "calibration_slope": "Calibration slope",
    "calibration_intercept": "Calibration intercept",
    "observed_over_expected": "Observed / expected",
    "event1": "Challenge Event 1",
    "event2": "Challenge Event 2",
}
# The usual least number of events for validating a prediction model.
ENOUGH_DEATHS = 100
RESAMPLES = 1000
CELLS_AT_ONCE = 1 << 17
NEWTON_STEPS = 50


def measure(
    labels: np.ndarray,
    risks: np.ndarray,
    flagged: np.ndarray,
    patients: np.ndarray,
    resamples: int = RESAMPLES,
) -> dict[str, Any]:
    """Each of `METRICS`, None where undefined, with its 95% interval under `intervals`."""
    order = np.argsort(-risks, kind="stable")
    ranked = labels[order].astype(float), risks[order].astype(float), flagged[order].astype(float)
    point = _weighted_metrics(*ranked, np.ones((1, len(labels))))
    result: dict[str, Any] = {"stays": len(labels), "deaths": int(labels.sum())}
    result |= {name: float(v[0]) if np.isfinite(v[0]) else None for name, v in point.items()}
    if not resamples:
        return result

    patient, everyone = pd.factorize(patients[order], sort=True)
    rng, count = np.random.default_rng(0), len(everyone)
    batch = max(1, CELLS_AT_ONCE // len(labels))
    draws = []
    for start in range(0, resamples, batch):
        picks = rng.integers(count, size=(min(batch, resamples - start), count))
        times_drawn = np.stack([np.bincount(row, minlength=count) for row in picks])
        draws.append(_weighted_metrics(*ranked, times_drawn[:, patient].astype(float)))
    drawn = {name: np.concatenate([each[name] for each in draws]) for name in point}
    if result["event2"] is not None:
        # Resampling inflates a chi-square, so its draws are moved back onto the estimate.
        inflation = np.nanmedian(drawn["event2"]) - result["event2"]
        drawn["event2"] = np.maximum(drawn["event2"] - inflation, 0)
    result["intervals"] = {name: _interval(values) for name, values in drawn.items()}
    return result


def ranking_metric(name: str, labels: np.ndarray, risks: np.ndarray) -> float:
    """One of `METRICS` that needs no threshold, without its interval."""
    nobody = np.zeros(len(labels))
    return measure(labels, risks, flagged=nobody, patients=nobody, resamples=0)[name]


def _interval(draws: np.ndarray) -> list[float] | None:
    defined = draws[np.isfinite(draws)]
    # Draws that never vary (a recall of 0 in two deaths) would pass for certainty.
    if len(defined) <= len(draws) / 2 or defined.min() == defined.max():
        return None
    return np.quantile(defined, [0.025, 0.975]).tolist()


@np.errstate(divide="ignore", invalid="ignore")
def _weighted_metrics(
    labels: np.ndarray, risks: np.ndarray, flagged: np.ndarray, weights: np.ndarray
) -> dict[str, np.ndarray]:
    """Stays run from the highest risk down, and each row of `weights` is one resample."""
    stays, deaths = weights.sum(axis=1), weights @ labels
    caught, raised = weights @ (labels * flagged), weights @ flagged
    ties = np.flatnonzero(np.r_[True, np.diff(risks) != 0])
    tied_stays = np.add.reduceat(weights, ties, axis=1)
    tied_deaths = np.add.reduceat(weights * labels, ties, axis=1)
    deaths_above, stays_above = tied_deaths.cumsum(axis=1), tied_stays.cumsum(axis=1)
    ordered_pairs = ((tied_stays - tied_deaths) * (deaths_above - tied_deaths / 2)).sum(axis=1)
    logits = logit(np.clip(risks, 1e-9, 1 - 1e-9))
    ones = np.ones_like(logits)
    return {
        "auroc": ordered_pairs / (deaths * (stays - deaths)),
        "auprc": (tied_deaths * deaths_above / np.maximum(stays_above, 1)).sum(axis=1) / deaths,
        "precision": caught / raised,
        "recall": caught / deaths,
        "f1": 2 * caught / (raised + deaths),
        "brier": weights @ (risks - labels) ** 2 / stays,
        "calibration_slope": 1 + _recalibrate(labels, logits, [ones, logits], weights)[:, 1],
        "calibration_intercept": _recalibrate(labels, logits, [ones], weights)[:, 0],
        "observed_over_expected": deaths / (weights @ risks),
        "event1": caught / np.maximum(raised, deaths),
        "event2": _event2(labels, risks, weights),
    }


def _recalibrate(
    labels: np.ndarray, logits: np.ndarray, terms: list[np.ndarray], weights: np.ndarray
) -> np.ndarray:
    """Logistic regression on `terms` with the logits as offset; NaN where it has no solution."""
    design, size = np.stack(terms, axis=1), len(terms)
    products = (design[:, :, None] * design[:, None, :]).reshape(len(design), -1)
    fitted = np.zeros((len(weights), size))
    for _ in range(NEWTON_STEPS):
        risks = expit(logits + fitted @ design.T)
        curvature = ((weights * risks * (1 - risks)) @ products).reshape(-1, size, size)
        gradient = (weights * (labels - risks)) @ design
        step = (np.linalg.pinv(curvature, hermitian=True) @ gradient[..., None])[..., 0]
        # Damped, because a full Newton step overshoots when the risks are far off.
        length = np.abs(step).max(axis=1, keepdims=True)
        fitted += step / np.maximum(length, 1)
        if length.max() < 1e-5:
            break
    solved = (length[:, 0] < 1e-5) & (np.linalg.eigvalsh(curvature)[:, 0] > 1e-8)
    return np.where(solved[:, None], fitted, np.nan)


def _event2(labels: np.ndarray, risks: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The range-normalised Hosmer-Lemeshow statistic over tenths of the stays."""
    rank = (weights.cumsum(axis=1) - weights / 2) / weights.sum(axis=1, keepdims=True)
    group = np.minimum(10 * rank, 9).astype(int) + 10 * np.arange(len(weights))[:, None]
    stays, observed, expected = (
        np.bincount(group.ravel(), (weights * each).ravel(), 10 * len(weights)).reshape(-1, 10)
        for each in (1, labels, risks)
    )
    mean = expected / stays
    statistic = ((observed - expected) ** 2 / (expected * (1 - mean) + 0.001)).sum(axis=1)
    return statistic / (mean[:, 0] - mean[:, -1])
