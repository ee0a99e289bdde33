select
    stay_id,
    icd_version,
    icd_code,
    position
from {{ staged('diagnoses') }} as staged_diagnoses
