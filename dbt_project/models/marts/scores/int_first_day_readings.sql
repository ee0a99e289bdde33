{{ config(materialized='view', schema='staging') }}

select
    readings.stay_id,
    readings.variable,
    readings.minute,
    readings.value
from {{ ref('int_score_readings') }} as readings
where {{ known_in_window('readings') }}
