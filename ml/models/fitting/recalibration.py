"""Move a model's risks and threshold to another hospital, leaving its ranking alone."""

from dataclasses import replace

import numpy as np
from scipy.special import expit

from ml.models.fitting.calibrated import CalibratedModel
from ml.models.fitting.calibration import Calibration
from ml.models.fitting.splits import patient_folds
from ml.warehouse.marts.labelled import Labelled

FOLDS = 10


def recalibrated(model: CalibratedModel, logits: np.ndarray, labels: np.ndarray) -> CalibratedModel:
    """`logits` are the model's own, for stays that it was not fitted on."""
    old, new = model.calibration, Calibration.fit(logits[:, None], labels)
    intercept = float(old.intercept * new.weights[0] + new.intercept)
    return replace(
        model, calibration=Calibration(old.weights * new.weights, intercept, new.threshold)
    )


def cross_validate_recalibration(
    logits: np.ndarray, data: Labelled
) -> tuple[np.ndarray, np.ndarray]:
    """Each stay's risk and flag from a recalibration that never saw its patient."""
    folds = patient_folds(data.stays.patients, data.labels, FOLDS, seed=0)
    risks, flagged = np.empty(len(data)), np.empty(len(data), bool)
    for fold in np.unique(folds):
        left_out = folds == fold
        calibration = Calibration.fit(logits[~left_out, None], data.labels[~left_out])
        risks[left_out] = expit(calibration.logits(logits[left_out, None]))
        flagged[left_out] = risks[left_out] >= calibration.threshold
    return risks, flagged
