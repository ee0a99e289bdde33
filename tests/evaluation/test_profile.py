import numpy as np

from ml.evaluation.profile import describe_drift, variable_profile


def drift_after(stays, variable, change):
    changed = stays.take(np.arange(100, len(stays)))
    column = stays.variable_names.index(variable)
    changed.grid[:, :, column] = change(changed.grid[:, :, column])
    return describe_drift(variable_profile(stays.take(np.arange(100))), changed)


def test_like_stays_raise_nothing(synthetic_cohort):
    assert drift_after(synthetic_cohort.stays, "gcs", lambda values: values) == []


def test_a_vital_sign_missing_throughout_is_named(synthetic_cohort):
    [message] = drift_after(synthetic_cohort.stays, "temperature", lambda values: values * np.nan)
    assert "temperature, which these stays lack" in message


def test_another_unit_is_named(synthetic_cohort):
    [message] = drift_after(synthetic_cohort.stays, "glucose", lambda values: values / 18)
    assert "median glucose" in message
