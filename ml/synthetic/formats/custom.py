"""A hospital's own export: stays, observations and infusions."""

from collections.abc import Iterable
from pathlib import Path

from ml.synthetic.formats.tables import Tables, write_tables
from ml.synthetic.patients import DAY, clock
from ml.synthetic.simulation import Batch

HEADERS = {
    "stays": "stay_id,patient_id,admitted_at,discharged_at,age,sex,icu_type,died_in_hospital,"
    "died_at,followed_until",
    "observations": "stay_id,time,variable,value",
    "infusions": "stay_id,item,started_at,ended_at,rate,amount,total_amount,unit",
}


def write(folder: Path, batches: Iterable[Batch]) -> None:
    write_tables(folder, HEADERS, map(_tables, batches))


def _tables(batch: Batch) -> Tables:
    stays = batch.stays.assign(stay_id=batch.stays["stay"] + 700_001)
    admission = stays[["stay_id", "admitted_at"]]
    readings = batch.readings.join(admission, on="stay")
    readings = readings[~readings["variable"].str.contains("venous_|_specimen|gcs_")]
    drugs = batch.drugs.join(admission, on="stay")
    return {
        "stays": stays.assign(
            patient_id=stays["patient"] + 400_001,
            age=stays["age"].astype(int),
            discharged_at=clock(stays["admitted_at"], stays["icu_minutes"]),
            died_at=clock(stays["admitted_at"], stays["death_minute"]),
            followed_until=clock(stays["admitted_at"], stays["hospital_minutes"] + 60 * DAY),
        ),
        "observations": readings.assign(time=clock(readings["admitted_at"], readings["minute"])),
        "infusions": drugs.assign(
            item=drugs["drug"],
            started_at=clock(drugs["admitted_at"], drugs["start"]),
            ended_at=clock(drugs["admitted_at"], drugs["end"]),
            amount=drugs["amount"].where(drugs["rate"].isna()),
            total_amount=drugs["bag"],
            unit=drugs["rate_unit"].fillna(drugs["amount_unit"]),
        ),
    }
