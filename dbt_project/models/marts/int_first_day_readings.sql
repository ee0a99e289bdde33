{{ config(schema='staging') }}

-- What the scores read: the first 24 hours, both ends included, and labs from 6 hours before.
-- A shorter window has no first day.

with known as (
    select * from {{ ref('observations') }} as observations
    where {{ known_in_window('observations') }}
)

select
    stay_id,
    variable,
    minute,
    value
from known
where
    {{ window_hours() }} >= 24
    and minute between -600 and 1440
    and (
        variable in ('fio2', 'ventilated', 'off_ventilator')
        or (minute >= -360 and variable in ('bilirubin', 'creatinine', 'pao2', 'platelets'))
        or (minute >= 0 and variable in (
            'gcs', 'gcs_eye', 'gcs_motor', 'gcs_verbal', 'heart_rate', 'mean_bp', 'ni_mean_bp',
            'temperature', 'urine'
        ))
        or (minute >= 0 and variable = 'respiratory_rate' and value < 70)
    )
