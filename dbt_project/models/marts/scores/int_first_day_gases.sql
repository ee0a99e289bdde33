{{ config(materialized='view', schema='staging') }}

-- Each first-day arterial pO2 over the latest FiO2 of the 4 hours up to it. It is ventilated if a
-- ventilator was charted in the 8 hours up to it, and nothing since says that this stopped.

with gases as (
    select * from {{ ref('int_first_day_readings') }}
    where variable = 'pao2'
),

support as (
    select * from {{ ref('int_first_day_readings') }}
    where variable in ('fio2', 'ventilated', 'off_ventilator')
),

latest as (
    select
        gases.stay_id,
        gases.minute,
        gases.value as pao2,
        max(case when support.variable = 'fio2' then support.minute end) as fio2_minute,
        max(case when support.variable = 'ventilated' then support.minute end) as ventilated_minute,
        max(case when support.variable = 'off_ventilator' then support.minute end) as off_ventilator_minute
    from gases
    inner join support on gases.stay_id = support.stay_id and gases.minute >= support.minute
    group by gases.stay_id, gases.minute, gases.value
)

select
    latest.stay_id,
    {{ rounded('latest.pao2 / max(support.value)', 6) }} as oxygen_ratio,
    coalesce(
        latest.ventilated_minute >= greatest(latest.minute - 480, latest.off_ventilator_minute),
        false
    ) as is_ventilated
from latest
inner join support on latest.stay_id = support.stay_id and latest.fio2_minute = support.minute
where support.variable = 'fio2' and latest.minute - latest.fio2_minute <= 240
group by
    latest.stay_id, latest.minute, latest.pao2, latest.ventilated_minute,
    latest.off_ventilator_minute
