"""word2vec over each stay's events in time order, then PCA."""

import difflib
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from ml.errors import IcuriskError
from ml.state import State
from ml.warehouse.marts.stays import Stays

# Rarer words count as unknown. That teaches a network what to make of an unknown word, and keeps
# text typed for a few patients, and their doses, out of the saved model.
FEWEST_PATIENTS = 10
# A vocabulary of drugs is small: it settles after about this many events, however many stays.
EVENTS_TO_SEE = 1_000_000
MOST_PASSES = 30


@dataclass(frozen=True)
class WordVectors:
    words: list[str]
    vectors: np.ndarray  # float32 [word, dimension]

    @classmethod
    def fit(cls, stays: Stays, dimensions: int, *, skip_gram: bool, window: int, seed: int) -> Self:
        """word2vec works in twice the `dimensions`, and PCA halves them."""
        from gensim.models import Word2Vec  # slow to import, and scoring does without

        events = stays.events
        is_common = patients_by_word(stays) >= FEWEST_PATIENTS
        names = np.array(stays.words, dtype=object)
        words = sorted(names[is_common])
        if not words:
            return cls([], np.zeros((0, dimensions), dtype=np.float32))
        events = events.where(is_common[events["word"]])
        documents = [
            each.tolist() for each in np.split(names[events["word"]], events.offsets[1:-1])
        ]
        model = Word2Vec(
            documents,
            vector_size=2 * dimensions,
            sg=skip_gram,
            window=window,
            epochs=int(np.clip(EVENTS_TO_SEE // events.offsets[-1], 1, MOST_PASSES)),
            min_count=1,
            # Without this thinning of frequent words, CBOW pushes an inseparable pair apart.
            sample=1e-3,
            seed=seed,
            workers=1,  # more would make the result depend on their timing
        )
        return cls(words, _principal_components(model.wv[words], dimensions))

    def codes(self, stays: Stays) -> np.ndarray:
        """Each event's row of `table`."""
        rows = pd.Index(self.words).get_indexer(pd.Index(stays.words)) + 1
        return rows.astype(np.int32)[stays.events["word"]]

    @property
    def table(self) -> np.ndarray:
        """Row 0 is the unknown word: zeros, which after PCA is the average word."""
        return np.pad(self.vectors, ((1, 0), (0, 0)))

    def state(self) -> State:
        return {"words": self.words, "vectors": self.vectors}


def patients_by_word(stays: Stays) -> np.ndarray:
    """How many patients have an event of each of `stays.words`."""
    patient, words = pd.factorize(stays.patients)[0][stays.events.stay], len(stays.words)
    uses = pd.unique(patient.astype(np.int64) * words + stays.events["word"])
    return np.bincount(uses % max(words, 1), minlength=words)


def nearest_words(word_vectors: State, word: str, count: int = 10) -> pd.DataFrame:
    """The words most like `word` by cosine `similarity`, from a model's `word_vectors`."""
    words = word_vectors["words"]
    spellings = [each.casefold() for each in words]
    wanted = word.strip().casefold()
    if wanted not in spellings:
        close = [each for each in spellings if wanted in each][:3]
        close = close or difflib.get_close_matches(wanted, spellings)
        hint = f" Did you mean {' or '.join(map(repr, close))}?" if close else ""
        raise IcuriskError(f"The model learned no word '{word}'.{hint}")
    row = words.index(word) if word in words else spellings.index(wanted)
    vectors = np.asarray(word_vectors["vectors"])
    directions = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-12)
    others = pd.DataFrame({"word": words, "similarity": directions @ directions[row]}).drop(row)
    return others.nlargest(count, "similarity").reset_index(drop=True)


def _principal_components(vectors: np.ndarray, dimensions: int) -> np.ndarray:
    """Scaled to a total variance of 1. Dimensions that few words cannot fill are zero."""
    from sklearn.decomposition import PCA

    reduced = np.zeros((len(vectors), dimensions), dtype=np.float32)
    if filled := min(dimensions, len(vectors) - 1):
        pca = PCA(filled, svd_solver="full")
        reduced[:, :filled] = pca.fit_transform(vectors) / np.sqrt(pca.explained_variance_.sum())
    return reduced
