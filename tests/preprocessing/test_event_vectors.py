"""Word vectors, doses and vital signs."""

import os
import pickle
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from ml.errors import IcuriskError
from ml.preprocessing.doses import NO_RATE, Doses
from ml.preprocessing.vital_signs import VitalSigns
from ml.preprocessing.word_vectors import WordVectors, nearest_words
from ml.warehouse.marts.ragged import Ragged
from ml.warehouse.marts.stays import Stays, Variable

NAMES = ("heart_rate", "mean_bp", "ni_mean_bp", "respiratory_rate", "sodium", "temperature")
EVENT = ("stay", "word", "minute", "end_minute", "rate", "amount", "total_amount", "is_bolus")


def ragged(frame, count):
    columns = {name: frame[name].to_numpy() for name in frame if name != "stay"}
    return Ragged.from_rows(frame["stay"].to_numpy(), count, columns)


def stays_with(events, readings=()):
    """Events are dicts. Readings are (stay, variable, minute, value), one an hour at most."""
    events = pd.DataFrame(events, columns=EVENT).astype(dict.fromkeys(EVENT[2:], float))
    codes, words = pd.factorize(events["word"], sort=True)
    events = events.assign(word=codes, is_bolus=events["is_bolus"] == 1)
    count = events["stay"].max() + 1
    rows = sorted((stay, NAMES.index(name), *rest) for stay, name, *rest in readings)
    grid = np.full((count, 48, len(NAMES)), np.nan, dtype=np.float32)
    for stay, variable, minute, value in rows:
        grid[stay, minute // 60, variable] = value
    table = pd.DataFrame(rows, columns=["stay", "variable", "minute", "value"], dtype=np.int32)
    descriptors = pd.DataFrame({"icu_type": "medical", "patient_id": range(count)})
    return Stays(
        48,
        tuple(Variable(name, name, "", "level", 0, 300, False) for name in NAMES),
        descriptors,
        grid,
        ragged(table.astype({"minute": np.float32, "value": np.float32}), count),
        ragged(events, count),
        tuple(words),
        "infusions",
        descriptors[[]],
        descriptors[[]],
    )


def documents(*texts):
    return stays_with(
        [{"stay": i, "word": w} for i, text in enumerate(texts) for w in text.split()]
    )


def embed(stays, dimensions=4, skip_gram=False, seed=0):
    return WordVectors.fit(stays, dimensions, skip_gram=skip_gram, window=2, seed=seed)


CORPUS = documents(*["a b a b", "c d d c", "e a c e"] * 10, "a typed-for-one-patient")


def test_word_vectors_depend_on_the_seed_and_the_algorithm_but_not_on_the_process():
    script = """if True:
        import pickle, sys
        from ml.preprocessing.word_vectors import WordVectors
        stays = pickle.load(sys.stdin.buffer)
        fitted = WordVectors.fit(stays, 4, skip_gram=False, window=2, seed=0)
        sys.stdout.buffer.write(fitted.vectors.tobytes())"""
    elsewhere = subprocess.check_output(
        [sys.executable, "-c", script],
        input=pickle.dumps(CORPUS),
        env=os.environ | {"PYTHONHASHSEED": "12345"},
    )
    assert embed(CORPUS).vectors.tobytes() == elsewhere
    assert embed(CORPUS, seed=1).vectors.tobytes() != elsewhere
    assert embed(CORPUS, skip_gram=True).vectors.tobytes() != elsewhere


def test_a_word_of_nine_patients_is_not_saved_however_often_they_return():
    stays = documents(*["a b private"] * 18, "a b")
    patients = [*range(9), *range(10)]
    stays = replace(stays, descriptors=stays.descriptors.assign(patient_id=patients))
    assert embed(stays).words == ["a", "b"]


def test_words_are_matched_by_name_and_rare_or_new_ones_are_unknown():
    fitted = embed(CORPUS)
    assert fitted.words == list("abcde")
    codes = fitted.codes(documents("e new b typed-for-one-patient"))
    assert codes.tolist() == [5, 0, 2, 0]
    assert not fitted.table[0].any()
    assert (fitted.table[5] == fitted.vectors[4]).all()


@pytest.mark.parametrize(("texts", "words"), [(["a"], 0), (["a"] * 10, 1), (["a b"] * 10, 2)])
def test_few_words_still_give_all_the_dimensions(texts, words):
    vectors = embed(documents(*texts), dimensions=100).vectors
    assert vectors.shape == (words, 100)
    assert np.isfinite(vectors).all()


def test_nearest_words_forgive_case_and_suggest_spellings():
    state = {"words": ["heparin", "insulin", "propofol"], "vectors": [[1, 0], [-2, 0], [3, 4]]}
    nearest = nearest_words(state, " Heparin")
    assert nearest.to_dict("list") == {"word": ["propofol", "insulin"], "similarity": [0.6, -1]}
    with pytest.raises(IcuriskError, match="Did you mean 'propofol'"):
        nearest_words(state, "propofal")


def dose_scores(events, impute=True):
    """Trained where each stay keeps a level of its own, and `big` runs at 1,000 times `small`."""
    rng = np.random.default_rng(0)
    levels = np.linspace(1, 9, 60)[:, None] + rng.normal(0, 0.1, (60, 6))
    training = stays_with(
        {"stay": stay, "word": word, "minute": 60 * hour, "rate": size * level, "amount": level}
        for (stay, hour), level in np.ndenumerate(levels)
        for word, size in [("big", 1000), ("small", 1)]
    )
    words = WordVectors(["big", "small"], np.zeros((2, 1)))
    doses = Doses.fit(training.events, words.codes(training), 3, impute, seed=0)
    stays = stays_with([{"stay": 0, "minute": 0} | each for each in events])
    return doses.transform(stays.events, words.codes(stays))


def test_doses_are_scaled_for_each_item():
    rates = [("big", 8000), ("small", 8), ("big", 8), ("new", 8)]
    scores = dose_scores([{"word": word, "rate": rate} for word, rate in rates])[:, 0]
    assert scores[0] == pytest.approx(scores[1], abs=1e-4)
    assert scores[0] > 1 and scores[2] < -2 and scores[3] == 0


def test_a_gap_is_filled_from_the_same_item_in_the_same_stay_but_a_bolus_has_no_rate():
    events = [
        {"word": "small", "rate": 8},
        {"word": "big", "rate": 2000},
        {"word": "small", "minute": 60},
        {"word": "big", "minute": 60},
        {"word": "small", "minute": 90, "is_bolus": True},
        {"word": "small", "minute": 60, "stay": 1},
    ]
    rates = dose_scores(events)[:, 0]
    assert rates[2:4] == pytest.approx(rates[:2], abs=0.15)
    assert rates[4:].tolist() == [NO_RATE, 0]
    assert dose_scores(events, impute=False)[2:, 0].tolist() == [0, 0, NO_RATE, 0]


@pytest.mark.parametrize("impute", ["linear", "gp"])
def test_vital_signs_are_means_over_the_event_with_the_cuff_where_there_is_no_line(impute):
    readings = []
    for hour in range(48):
        minute, early = 60 * hour + 30, hour < 24
        readings += [(0, "heart_rate", minute, 60 + hour), (0, "ni_mean_bp", minute, 100)]
        readings += [(0, "mean_bp", minute, 60), (0, "sodium", minute, 140)] * early
    spans = [(0, 600), (630, 630), (2400, 2880)]
    stays = stays_with(
        [{"stay": 0, "word": "a", "minute": a, "end_minute": b} for a, b in spans], readings
    )
    fitted = VitalSigns.fit(stays, impute, seed=0)
    scores = fitted.transform(stays)
    means = scores[:, 1::2] * fitted.scale.deviation[1::2] + fitted.scale.mean[1::2]
    assert means == pytest.approx(np.array([[64.5, 60], [70, 60], [103.5, 100]]), abs=1)
    assert not scores[:, ::2].any()  # temperature and respiration were never measured
    no_events = replace(stays, events=stays.events.where(np.zeros(3, bool)))
    assert fitted.transform(no_events).shape == (0, 4)
