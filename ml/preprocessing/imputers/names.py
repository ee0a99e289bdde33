"""The table of imputers' names. Nothing heavy is imported until one is asked for."""

from importlib import import_module
from typing import TYPE_CHECKING

from ml.errors import IcuriskError

if TYPE_CHECKING:
    from ml.preprocessing.imputers.contract import Imputer

_CLASSES = {
    "none": "simple.NoImputer",
    "mean": "simple.MeanImputer",
    "neighbour": "simple.NeighbourImputer",
    "linear": "simple.LinearImputer",
    "arx": "arx.ArxImputer",
    "arma": "arma.ArmaImputer",
    "arima": "arma.ArimaImputer",
    "gp": "gp.GpImputer",
    "gp-per-stay": "gp.PerStayGpImputer",
    "multivariate": "multivariate.imputer.MultivariateImputer",
}
IMPUTER_NAMES = tuple(_CLASSES)
_TAKE_A_KERNEL = ("gp", "gp-per-stay")


def new_imputer(name: str) -> "Imputer":
    """An unfitted imputer. A GP's name may end in its kernel's: `gp:squared-exponential`."""
    family, *kernel = name.split(":", maxsplit=1)
    if family not in _CLASSES or (kernel and family not in _TAKE_A_KERNEL):
        raise IcuriskError(f"Unknown imputer {name!r}. Choose from: {', '.join(IMPUTER_NAMES)}.")
    module, _, class_name = _CLASSES[family].rpartition(".")
    return getattr(import_module(f"{__package__}.{module}"), class_name)(*kernel)
