"""A model's results by subgroup, and beside the severity scores."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from ml.evaluation.characteristics import categories
from ml.evaluation.disclosure import shown_counts
from ml.evaluation.metrics import measure
from ml.models.fitting.calibration import fit_logistic
from ml.warehouse.marts.labelled import Labelled

FEWEST_OF_EACH_OUTCOME = 10
# A score that more stays lack would be drawn for a different cohort than the model.
LEAST_SCORED_SHARE = 0.8
RESAMPLES = 300


@dataclass(frozen=True)
class Scored:
    data: Labelled
    risks: np.ndarray
    threshold: float

    def take(self, kept: np.ndarray) -> "Scored":
        return Scored(self.data.take(kept), self.risks[kept], self.threshold)

    def measure(self, kept: np.ndarray, resamples: int = RESAMPLES) -> dict[str, Any]:
        labels, risks = self.data.labels[kept], self.risks[kept]
        patients = self.data.stays.patients[kept]
        return measure(labels, risks, risks >= self.threshold, patients, resamples)


@dataclass(frozen=True)
class Comparator:
    """A severity score, on the stays that have it."""

    name: str
    labels: np.ndarray
    risks: np.ndarray
    metrics: dict[str, Any]
    model_metrics: dict[str, Any]  # the model's, on the same stays


def subgroup_results(scored: Scored) -> dict[str, list[dict[str, Any]]]:
    """Rows of name, stays, deaths and metrics. The last two are None if there are too few."""
    labels = pd.Series(scored.data.labels)
    results: dict[str, list[dict[str, Any]]] = {}
    for title, groups in categories(scored.data.stays).items():
        stays = groups.value_counts(sort=False)
        deaths = labels.groupby(groups, observed=False).sum()
        enough = np.minimum(deaths, stays - deaths) >= FEWEST_OF_EACH_OUTCOME
        shown_stays, shown_deaths = shown_counts(stays), shown_counts(deaths, stays)
        results[title] = [
            {
                "name": name,
                "stays": shown_stays[name],
                "deaths": shown_deaths[name] if enough[name] else None,
                "metrics": scored.measure((groups == name).to_numpy()) if enough[name] else None,
            }
            for name in stays.index[stays > 0]
        ]
    return results


def comparators(scored: Scored, fitted_on: Labelled) -> list[Comparator]:
    """Each score that most stays have, as a risk by logistic regression on `fitted_on`."""
    found = []
    for name in scored.data.stays.scores:
        points, known = _points(scored.data, name)
        training_points, trains = _points(fitted_on, name)
        labels, training_labels = scored.data.labels[known], fitted_on.labels[trains]
        if (
            known.mean() < LEAST_SCORED_SHARE
            or min(map(len, map(set, [labels, training_labels]))) < 2
        ):
            continue
        slope, intercept = fit_logistic(training_points[trains], training_labels)
        score = Scored(scored.data, expit(points @ slope + intercept), scored.threshold)
        found.append(
            Comparator(
                name.upper(),
                labels,
                score.risks[known],
                score.measure(known),
                scored.measure(known, resamples=0),
            )
        )
    return found


def _points(data: Labelled, score: str) -> tuple[np.ndarray, np.ndarray]:
    points = data.stays.scores[[score]].to_numpy(float)
    return points, ~np.isnan(points[:, 0])
