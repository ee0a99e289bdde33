"""A saved model and what can be asked of it."""

import json
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from ml.errors import IcuriskError
from ml.models.fitting.calibrated import CalibratedModel
from ml.preprocessing.word_vectors import nearest_words
from ml.runs import evaluation, prediction
from ml.runs.card import Card, load_model
from ml.state import State

if TYPE_CHECKING:
    from ml.runs.explain import Explanation


@dataclass(frozen=True)
class Run:
    folder: Path
    card: Card = field(repr=False)
    state: State = field(repr=False)

    @cached_property
    def model(self) -> CalibratedModel:
        return CalibratedModel.restore(self.state)

    @property
    def metrics(self) -> dict[str, Any]:
        return json.loads((self.folder / "metrics.json").read_text(encoding="utf-8"))

    @property
    def predictions(self) -> pd.DataFrame:
        """The risks of the run's own stays: out-of-fold, except in the test set."""
        return pd.read_parquet(self.folder / "predictions.parquet")

    def predict(self, data: Path | str, *, cohort: str | None = None) -> pd.DataFrame:
        """`stay_id, risk, high_risk, reason` for every stay in raw files or a warehouse."""
        return prediction.predict(self.card, lambda: self.model, Path(data), cohort)

    def explain(self, data: Path | str, stay: str | int) -> "Explanation":
        """What raised and lowered one stay's risk. Its `save` writes a page."""
        from ml.runs.explain import explain

        return explain(self.card, self.model, Path(data), str(stay).strip())

    def evaluate(
        self,
        data: Path | str,
        *,
        cohort: str | None = None,
        label: str | None = None,
        recalibrate: bool = False,
        report: bool = True,
        out: Path | str | None = None,
    ) -> evaluation.Evaluation:
        """Metrics and a report on other labelled data, in a new folder.

        With `recalibrate`, that folder is also a run: this model, recalibrated to the data.
        """
        return evaluation.evaluate(self, Path(data), cohort, label, recalibrate, report, out)

    def neighbours(self, drug: str, count: int = 10) -> pd.DataFrame:
        """`word, similarity`: the drugs nearest to this one in the first fold's word vectors."""
        embedding = self.model.folds[0].embedding()
        if not embedding:
            raise IcuriskError("This run has no word vectors. Train with --model phased-lstm.")
        return nearest_words(embedding, drug, count)


def load(folder: Path | str) -> Run:
    """Open a run folder, or the `model/` folder from one."""
    folder = Path(folder)
    if (folder / "model").is_dir():
        return Run(folder, *load_model(folder / "model"))
    if (folder / "card.json").exists():
        return Run(folder.resolve().parent, *load_model(folder))
    raise IcuriskError(f"{folder} is not a run folder. `icurisk train` makes one.")
