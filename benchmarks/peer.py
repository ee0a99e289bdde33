"""PhysioNet 2012 through tsdb and benchpots to hourly arrays, then PyPOTS's GRU-D.

    python -m benchmarks.peer FOLDER

FOLDER holds the unpacked sets and outcomes, under the three names that tsdb expects.
"""

import json
import sys
import time
from unittest.mock import patch

started = time.perf_counter()


def main() -> None:
    from benchpots.datasets import preprocess_physionet2012
    from tsdb.loading_funcs import load_physionet2012

    # tsdb.load would download the files; its parser is given the local ones instead.
    with patch("tsdb.load", lambda name: load_physionet2012(sys.argv[1])):
        data = preprocess_physionet2012("all", rate=0, random_state=0)
    arrays_seconds = time.perf_counter() - started

    from pypots.classification import GRUD
    from pypots.utils.random import set_random_seed
    from sklearn.metrics import roc_auc_score

    set_random_seed(0)
    train, validation, test = (
        {"X": data[f"{part}_X"], "y": data[f"{part}_y"]} for part in ("train", "val", "test")
    )
    model = GRUD(48, data["n_features"], 2, rnn_hidden_size=64, patience=3, verbose=False)
    model.fit(train, validation)
    auroc = roc_auc_score(test["y"], model.predict(test)["classification_proba"][:, 1])
    print(json.dumps({"arrays_seconds": arrays_seconds, "auroc": auroc}))


if __name__ == "__main__":
    main()
