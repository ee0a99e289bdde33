"""What MIMIC-III and MIMIC-IV have in common. A table may hold both releases' columns."""

import numpy as np
import pandas as pd

from ml.synthetic.formats.tables import Tables
from ml.synthetic.patients import clock

SERVICES = {"coronary": "CMED", "cardiac_surgery": "CSURG", "medical": "MED", "surgical": "SURG"}
# (ICD-9, ICD-10). Arrhythmia and vasoplegia are left uncoded.
MAIN_DIAGNOSES = {
    "coronary": ("41071", "I214"),
    "cardiac_surgery": ("41401", "I2510"),
    "medical": ("51881", "J9600"),
    "surgical": ("5609", "K56609"),
}
SEPSIS_DIAGNOSES = [("0389", "A419"), ("99592", "R6520")]


def identify(stays: pd.DataFrame, subject: int, admission: int, stay: int) -> pd.DataFrame:
    """The stays with MIMIC's ids, counted from the given ones, and its times."""
    admitted = stays["admitted_at"]
    died_at = clock(admitted, stays["death_minute"])
    return stays.assign(
        subject_id=subject + stays["patient"],
        hadm_id=admission + stays["stay"],
        stay_id=stay + stays["stay"],
        icustay_id=stay + stays["stay"],
        gender=stays["sex"].str[0].str.upper(),
        admittime=clock(admitted, -stays["ward_minutes"]),
        intime=admitted,
        outtime=clock(admitted, stays["icu_minutes"]),
        dischtime=clock(admitted, stays["hospital_minutes"]),
        deathtime=died_at.where(stays["died_in_hospital"]),
        dod=died_at.dt.normalize(),
    )


def stay_tables(stays: pd.DataFrame, care_units: dict[str, str], emergency: str) -> Tables:
    unit = stays["icu_type"].map(care_units)
    race = np.array(["WHITE", "WHITE", "BLACK/AFRICAN AMERICAN", "WHITE", "ASIAN"])
    died = stays["died_in_hospital"]
    return {
        "admissions": stays.assign(
            admission_type=np.where(stays["elective"], "ELECTIVE", emergency),
            discharge_location=np.where(died, "DIED", "HOME"),
            insurance=np.where(stays["age"] >= 65, "Medicare", "Medicaid"),
            race=race[stays["patient"] % len(race)],
            ethnicity=race[stays["patient"] % len(race)],
            hospital_expire_flag=died.astype(int),
            has_chartevents_data=1,
        ),
        "icustays": stays.assign(
            first_careunit=unit, last_careunit=unit, los=(stays["icu_minutes"] / 1440).round(4)
        ),
        "transfers": stays.assign(eventtype="admit", curr_careunit=unit, careunit=unit),
        "services": stays.assign(
            transfertime=stays["admittime"], curr_service=stays["icu_type"].map(SERVICES)
        ),
        "diagnoses_icd": _diagnoses(stays),
    }


def _diagnoses(stays: pd.DataFrame) -> pd.DataFrame:
    coded = [(stays[stays["icu_type"] == unit], codes) for unit, codes in MAIN_DIAGNOSES.items()]
    coded += [(stays[stays["sepsis"]], codes) for codes in SEPSIS_DIAGNOSES]
    diagnoses = pd.concat(
        [some.assign(icd9_code=icd9, icd10_code=icd10) for some, (icd9, icd10) in coded],
        ignore_index=True,
    )
    is_icd10 = diagnoses["patient"] % 2 == 1
    return diagnoses.assign(
        seq_num=diagnoses.groupby("hadm_id").cumcount() + 1,
        icd_code=diagnoses["icd10_code"].where(is_icd10, diagnoses["icd9_code"]),
        icd_version=np.where(is_icd10, 10, 9),
    )
