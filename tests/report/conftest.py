import base64
import re
import warnings

import pandas as pd
import pytest

import ml
from ml.synthetic.write import write_synthetic

HOSTILE_DRUG = "<script>alert($x^{$)</script>"
RARE_DRUG = "Trial drug of one patient"


@pytest.fixture(scope="session")
def drug_warehouse(tmp_path_factory):
    """Death depends on drugs alone. One of the two that matter has a hostile name."""
    raw = write_synthetic(tmp_path_factory.mktemp("raw"), "custom", 320, outcome_from="drugs")
    infusions = pd.read_csv(raw / "infusions.csv.gz").replace("Amiodarone", HOSTILE_DRUG)
    infusions.loc[:3, "item"] = RARE_DRUG
    infusions.to_csv(raw / "infusions.csv.gz", index=False)
    return ml.build(raw, tmp_path_factory.mktemp("warehouse") / "drugs.duckdb", hours=24)


@pytest.fixture(scope="session")
def train_on_drugs(drug_warehouse, tmp_path_factory):
    def train(model, **options):
        with warnings.catch_warnings(action="ignore", category=ml.IcuriskWarning):
            out = tmp_path_factory.mktemp("run")
            return ml.train(drug_warehouse, model=model, folds=2, out=out, **options)

    return train


@pytest.fixture(scope="session")
def event_run(train_on_drugs):
    """Its cohort and its label are both queries with ids typed into them."""
    return train_on_drugs(
        "event-lstm",
        cohort="select stay_id from stays where stay_id not in ('700002', '700003')",
        label="select stay_id, died_in_hospital as label from cohort where stay_id <> '700004'",
        settings={"impute": "linear", "hidden": 16, "epochs": 25},
    )


@pytest.fixture(scope="session")
def read_page():
    """A page's own markup, and that of the figures in it."""

    def read(path):
        page = path.read_text(encoding="utf-8")
        inlined = r"data:image/svg\+xml;base64,([\w+/=]+)"
        figures = [base64.b64decode(each).decode() for each in re.findall(inlined, page)]
        return re.sub(inlined, "", page), figures

    return read
