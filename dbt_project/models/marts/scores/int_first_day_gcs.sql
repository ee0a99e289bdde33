{{ config(materialized='view', schema='staging') }}

-- The day's lowest GCS as the scores count it. An intubated patient (verbal 0) counts as 15. A
-- missing part comes from the previous charting if that is under 6 hours old, else is normal.

with chartings as (
    select
        stay_id,
        minute,
        max(case when variable = 'gcs_eye' then value end) as eye,
        max(case when variable = 'gcs_motor' then value end) as motor,
        max(case when variable = 'gcs_verbal' then value end) as verbal,
        min(case when variable = 'gcs' then value end) as total
    from {{ ref('int_first_day_readings') }}
    where variable in ('gcs', 'gcs_eye', 'gcs_motor', 'gcs_verbal')
    group by stay_id, minute
),

with_previous as (
    select
        *,
        case when minute - lag(minute) over in_order < 360 then lag(eye) over in_order end as previous_eye,
        case when minute - lag(minute) over in_order < 360 then lag(motor) over in_order end as previous_motor,
        case when minute - lag(minute) over in_order < 360 then lag(verbal) over in_order end as previous_verbal
    from chartings
    window in_order as (partition by stay_id order by minute)
)

select
    stay_id,
    min(case
        when coalesce(verbal, previous_verbal) = 0 then 15
        when total is not null then total
        when previous_verbal = 0 then coalesce(eye, 4) + coalesce(motor, 6) + verbal
        else
            coalesce(eye, previous_eye, 4) + coalesce(motor, previous_motor, 6)
            + coalesce(verbal, previous_verbal, 5)
    end) as gcs
from with_previous
group by stay_id
