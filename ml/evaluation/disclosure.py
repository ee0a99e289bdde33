"""Rules that keep single stays out of whatever is shared."""

import pandas as pd

from ml.evaluation.profile import FEWEST_STAYS
from ml.preprocessing.word_vectors import patients_by_word
from ml.warehouse.marts.stays import Stays

SMALLEST_CELL = 5


def shown_counts(counts: pd.Series, out_of: pd.Series | None = None) -> dict[str, tuple[str, int]]:
    """Counts with a known total, as ("", 27), ("under", 5) or ("about", 30).

    Small counts are masked. The next smallest is then rounded, or the total would give them away.
    A count is also small if the group that it is `out_of` is.
    """
    small = counts.between(1, SMALLEST_CELL - 1)
    if out_of is not None:
        small |= out_of.between(1, SMALLEST_CELL - 1)
    shown = {name: ("", int(count)) for name, count in counts.items()}
    shown |= dict.fromkeys(counts.index[small], ("under", SMALLEST_CELL))
    if small.any() and len(large := counts[counts >= SMALLEST_CELL]):
        shown[large.idxmin()] = ("about", int(large.min() + 5) // 10 * 10)
    return shown


def common_words(stays: Stays) -> list[str]:
    """The events' words, the most widely used first. A rare one could point to its patient."""
    patients = pd.Series(patients_by_word(stays))
    patients = patients[patients >= FEWEST_STAYS].sort_values(ascending=False, kind="stable")
    return [stays.words[code] for code in patients.index]
