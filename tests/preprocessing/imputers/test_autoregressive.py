import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.linalg import toeplitz
from scipy.signal import lfilter

from ml.preprocessing.imputers.arma import ArimaImputer, autocorrelations
from ml.preprocessing.imputers.names import new_imputer


def test_autocorrelations_follow_from_the_impulse_response():
    response = lfilter([1, -0.4], [1, -1.1, 0.3], np.eye(1, 300)[0])
    expected = np.correlate(response, response, "full")[299:309]
    assert_allclose(autocorrelations(1.1, -0.3, -0.4, 10), expected / expected[0])


def test_arimas_differences_are_arma():
    table = ArimaImputer().table(np.array([np.log(2), *np.arctanh([-0.4, 0.6])]), 9)
    of_changes = np.diff(np.diff(toeplitz(table), axis=0), axis=1)
    assert_allclose(of_changes, 2 * toeplitz(autocorrelations(0.6, 0, -0.4, 9)), atol=1e-8)


@pytest.mark.parametrize(("name", "poles"), [("arma", [1, -1.2, 0.5]), ("arima", [1, -1.6, 0.6])])
def test_fit_recovers_the_process(make_stays, name, poles):
    random = np.random.default_rng(0)
    values = 100 + lfilter([1, 0.3], poles, random.normal(size=(250, 40)))[:, -16:]
    measured = np.argwhere(random.random(values.shape) < 0.8)
    rows = [(stay, "heart_rate", 60 * hour, values[stay, hour]) for stay, hour in measured]
    fitted = np.tanh(new_imputer(name).fit(make_stays(rows, 250, 16)).parameters[0, 1:])
    assert_allclose(fitted, [0.3, 0.8, -0.5] if name == "arma" else [0.3, 0.6], atol=0.08)
