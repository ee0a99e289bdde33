"""The event models on a synthetic MIMIC-III warehouse."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from sklearn.metrics import roc_auc_score

import ml
from ml.errors import IcuriskError
from ml.models.contract import Fitting
from ml.models.names import Recipe
from ml.preprocessing.word_vectors import nearest_words


@pytest.fixture(scope="module")
def drug_signal(synthetic_cohort):
    """A model and its unseen stays, where death follows two drugs that no reading foretells."""
    stays = synthetic_cohort.stays
    fatal = [stays.words.index(each) for each in ("amiodarone", "vasopressin")]
    labels = np.zeros_like(synthetic_cohort.labels)
    labels[stays.events.stay[np.isin(stays.events["word"], fatal)]] = 1
    data, unseen = replace(synthetic_cohort, labels=labels), np.arange(len(labels)) % 3 == 0
    model = Recipe.of("phased-lstm").new_model()
    model.fit(data.take(~unseen), data.take(unseen), Fitting())
    return model, data.take(unseen)


def test_it_finds_a_signal_that_lies_only_in_the_drugs(drug_signal):
    model, unseen = drug_signal
    assert roc_auc_score(unseen.labels, model.logits(unseen.stays)[:, 0]) > 0.95
    anonymous = replace(unseen.stays, words=tuple(f"new {word}" for word in unseen.stays.words))
    assert roc_auc_score(unseen.labels, model.logits(anonymous)[:, 0]) < 0.8
    assert any("100% of all" in what for what in model.notes(anonymous))


@pytest.mark.parametrize(
    "pair",
    [
        ("fentanyl", "midazolam"),
        ("propofol", "phenylephrine"),
        ("furosemide", "potassium chloride"),
    ],
)
def test_drugs_given_together_are_neighbours(drug_signal, pair):
    for word, partner in (pair, pair[::-1]):
        assert nearest_words(drug_signal[0].embedding(), word)["word"][0] == partner


def test_a_long_sequence_keeps_its_latest_events_and_is_counted(drug_signal, monkeypatch):
    model, stays = drug_signal[0], drug_signal[1].stays
    events = stays.events
    latest = np.concatenate([np.arange(length) >= length - 10 for length in events.lengths])
    expected = model.logits(replace(stays, events=events.where(latest)))
    monkeypatch.setattr(model, "settings", replace(model.settings, max_events=10))
    assert (model.logits(stays) == expected).all()
    assert (
        model.notes(stays)["stays cut to their last 10 events"] == (events.lengths > 10).sum() > 0
    )


def test_stays_without_events_get_a_logit_and_are_counted(drug_signal):
    model, stays = drug_signal[0], drug_signal[1].stays
    nothing = stays.events.where(np.zeros(stays.events.offsets[-1], bool))
    stays = replace(stays, events=nothing, words=())
    assert np.isfinite(model.logits(stays)).all()
    assert model.notes(stays)["stays without events"] == len(stays)


def test_a_model_of_drugs_refuses_readings(drug_signal):
    model, unseen = drug_signal
    with pytest.raises(IcuriskError, match="learned from infusions"):
        model.logits(replace(unseen.stays, event_kind="readings"))


@pytest.mark.parametrize("name", ["event-lstm", "phased-lstm"])
def test_the_paper_preset_has_106_inputs_and_two_layers_of_309(synthetic_cohort, name):
    model = Recipe.of(name, {"preset": "paper", "impute": "mean"}).new_model()
    stays = synthetic_cohort.stays.take(np.arange(4))
    model.fit_preprocessing(stays, 0, torch.device("cpu"))
    model.network = model.new_network()
    layers = model.network.layers
    assert [each.input_weight.shape for each in layers] == [(4 * 309, 106), (4 * 309, 309)]
    assert all(bool(each.time_gate) == (name == "phased-lstm") for each in layers)
    assert np.isfinite(model.logits(stays)).all()


@pytest.mark.parametrize(
    "given", [{"open_ratio": 1}, {"layers": 0}, {"shortest_period_hours": 0}, {"word2vec": "glove"}]
)
def test_impossible_settings_are_refused_by_name(given):
    with pytest.raises(IcuriskError, match=next(iter(given))):
        Recipe.of("phased-lstm", given)


@pytest.mark.filterwarnings("ignore::ml.errors.IcuriskWarning")
def test_a_saved_run_names_a_drugs_neighbours(synthetic_db, tmp_path):
    settings = {"epochs": 1, "impute": "mean"}
    ml.train(
        synthetic_db,
        model="event-lstm",
        settings=settings,
        folds=2,
        report=False,
        out=tmp_path / "run",
    )
    assert ml.load(tmp_path / "run").neighbours("Fentanyl", 1)["word"].tolist() == ["midazolam"]
