"""A saved model on other labelled data."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy.special import expit

from ml.errors import IcuriskError
from ml.models.fitting.recalibration import cross_validate_recalibration, recalibrated
from ml.runs.card import open_like_training, save_model
from ml.runs.findings import Findings, measure_rows, prediction_table, summarise
from ml.runs.folders import creating, unused_folder
from ml.runs.prediction import as_in_training, drift, too_young
from ml.runs.sample import Sample
from ml.runs.seen import COLUMNS, SEEN_FILE, read_seen, seen_patients
from ml.warehouse.marts.labels import CUSTOM_LABEL, label_name

if TYPE_CHECKING:
    from ml.runs.run import Run


@dataclass(frozen=True)
class Evaluation:
    folder: Path
    metrics: dict[str, Any] = field(repr=False)
    predictions: pd.DataFrame = field(repr=False)


def evaluate(
    run: "Run",
    data: Path,
    cohort: str | None,
    label: str | None,
    recalibrate: bool,
    report: bool,
    out: Path | str | None,
) -> Evaluation:
    card, model = run.card, run.model
    if label is None and card.label == CUSTOM_LABEL:
        raise IcuriskError("This model learned a label of your own: give its query as the label.")
    label = label or card.label
    folder = unused_folder(out, "evaluations", card.model)
    seen = read_seen(run.folder, card)
    with open_like_training(card, data) as connection:
        sample = Sample.read(connection, label, cohort)
        trained_on = [] if seen is None else seen_patients(connection, seen)
        if card.first_stay_only:
            first = connection.sql("select stay_id from stays where stay_number = 1").df()
            is_first = pd.Index(sample.data.stays.ids).isin(first["stay_id"])
            sample = sample.keep(is_first, "First ICU stay of the patient, as in training")
    stays = as_in_training(card, sample.data.stays)
    sample = replace(sample, data=replace(sample.data, stays=stays))
    sample = sample.keep(~too_young(card, stays), "Not younger than the training cohort")
    sample, notes = _without_training_patients(sample, trained_on)
    knows_training = seen is not None and (card.recalibrated_on or {}).get("knows_training", True)
    if not knows_training and sample.info["dataset"] == card.dataset:
        notes.append(
            "Without the run's predictions.parquet, stays that the model was trained on cannot "
            "be left out. If any are here, these figures are too good."
        )
    if label_name(label) != card.label:
        notes.append(f"The model learned the {card.label} label, not this one.")

    logits = model.logits(sample.data.stays)
    sample, logits = sample.keep(~np.isnan(logits), "Has the score"), logits[~np.isnan(logits)]
    sample.require_both_outcomes()
    split = np.full(len(logits), "test")
    predictions = prediction_table(sample.data, split, expit(logits), model.threshold)
    notes += drift(card, model, sample.data.stays)
    metrics = summarise(card, model, sample, predictions, notes) | {"label": label_name(label)}
    with creating(folder) as draft:
        if recalibrate:
            risks, flagged = cross_validate_recalibration(logits, sample.data)
            metrics["recalibrated"] = measure_rows(
                predictions.assign(risk=risks, high_risk=flagged)
            )
            origin = {key: metrics["test"][key] for key in ("stays", "deaths")}
            origin |= {"dataset": sample.info["dataset"], "knows_training": knows_training}
            copy = replace(
                card, label=metrics["label"], synthetic=metrics["synthetic"], recalibrated_on=origin
            )
            save_model(
                copy, recalibrated(model, logits, sample.data.labels).state(), draft / "model"
            )
            pd.concat([seen, predictions[COLUMNS]]).to_parquet(draft / SEEN_FILE, index=False)
        Findings("evaluation", card, model, sample, predictions, metrics).write(draft, report)
    return Evaluation(folder, metrics, predictions)


def _without_training_patients(sample: Sample, trained_on: list[str]) -> tuple[Sample, list[str]]:
    overlap = pd.Index(sample.data.stays.patients).isin(trained_on)
    if overlap.all():
        raise IcuriskError("The model was fitted on all of these patients. Evaluate on others.")
    note = f"Left out {overlap.sum()} stays of patients that the model was fitted on."
    return sample.keep(~overlap, "Patient is new to the model"), [note] if overlap.any() else []
