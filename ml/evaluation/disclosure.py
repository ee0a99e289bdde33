"""Rules that keep single stays out of whatever is shared."""

import pandas as pd

from ml.preprocessing.word_vectors import FEWEST_PATIENTS, patients_by_word
from ml.warehouse.marts.stays import Stays

SMALLEST_CELL = 5
# Fewer stays than this neither describe a variable nor stay anonymous in its quantiles.
FEWEST_STAYS = 10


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
        # Guessed from what the total shows anyway, so that the rounding adds no clue of its own.
        guess = large.min() + (counts[small] - SMALLEST_CELL // 2).sum()
        shown[large.idxmin()] = ("about", max(int(guess + 5) // 10 * 10, 10))
    return shown


def common_words(stays: Stays) -> list[str]:
    """The events' words, the most widely used first. A rare one could point to its patient."""
    patients = pd.Series(patients_by_word(stays))
    patients = patients[patients >= FEWEST_PATIENTS].sort_values(ascending=False, kind="stable")
    return [stays.words[code] for code in patients.index]
