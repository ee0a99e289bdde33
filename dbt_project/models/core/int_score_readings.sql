{{ config(schema='staging') }}

-- What the scores read: the first 24 hours, both ends included, labs from 6 hours before, and the
-- oxygen support of the 4 hours before those. Kept apart so that a new window need not find them.

select
    stay_id,
    variable,
    minute,
    known_minute,
    value
from {{ ref('observations') }}
where
    minute between -600 and 1440
    and (
        variable in ('fio2', 'ventilated', 'off_ventilator')
        or (minute >= -360 and variable in ('bilirubin', 'creatinine', 'pao2', 'platelets'))
        or (minute >= 0 and variable in (
            'gcs', 'gcs_eye', 'gcs_motor', 'gcs_verbal', 'heart_rate', 'mean_bp', 'ni_mean_bp',
            'temperature', 'urine'
        ))
        or (minute >= 0 and variable = 'respiratory_rate' and value < 70)
    )
