{{ config(schema='staging') }}

-- The points of SOFA (Vincent 1996) and OASIS (Johnson 2013), from each stay's worst first-day
-- values. NULL is a component with no data. docs/scores.md gives the conventions.

{% set mean_bp = ['mean_bp', 'ni_mean_bp'] %}

with worst as (
    select
        stay_id,
        {{ worst_points(['platelets'], [('< 20', 4), ('< 50', 3), ('< 100', 2), ('< 150', 1)]) }}
            as sofa_coagulation,
        {{ worst_points(['bilirubin'], [('>= 12', 4), ('>= 6', 3), ('>= 2', 2), ('>= 1.2', 1)]) }}
            as sofa_liver,
        {{ worst_points(['creatinine'], [('>= 5', 4), ('>= 3.5', 3), ('>= 2', 2), ('>= 1.2', 1)]) }}
            as sofa_creatinine,
        {{ worst_points(mean_bp, [('< 70', 1)]) }} as sofa_pressure,
        {{ worst_points(['heart_rate'], [('< 33', 4), ('< 89', 0), ('< 107', 1), ('<= 125', 3)], 6) }}
            as oasis_heartrate,
        {{ worst_points(mean_bp, [('< 20.65', 4), ('< 51', 3), ('< 61.33', 2), ('> 143.44', 3)]) }}
            as oasis_meanbp,
        {{ worst_points(
            ['respiratory_rate'], [('< 6', 10), ('< 13', 1), ('<= 22', 0), ('<= 30', 1), ('<= 44', 6)], 9
        ) }} as oasis_resprate,
        {{ worst_points(
            ['temperature'],
            [('< 33.22', 3), ('<= 35.93', 4), ('<= 36.39', 2), ('< 36.89', 0), ('<= 39.88', 2)], 6
        ) }} as oasis_temp,
        max(case when variable = 'ventilated' and minute >= 0 then 9 else 0 end) as oasis_mechvent,
        {{ stable_sum("case when variable = 'urine' then value end") }} as urine
    from {{ ref('int_first_day_readings') }}
    group by stay_id
),

respiration as (
    select
        stay_id,
        max(case
            when is_ventilated and oxygen_ratio < 100 then 4
            when is_ventilated and oxygen_ratio < 200 then 3
            else {{ points('oxygen_ratio', [('< 300', 2), ('< 400', 1)]) }}
        end) as points
    from {{ ref('int_first_day_gases') }}
    group by stay_id
)

select
    stays.stay_id,
    respiration.points as sofa_respiration,
    worst.sofa_coagulation,
    worst.sofa_liver,
    greatest(pressors.grade, worst.sofa_pressure) as sofa_cardiovascular,
    {{ points('lowest.gcs', [('< 6', 4), ('< 10', 3), ('< 13', 2), ('< 15', 1)]) }} as sofa_cns,
    greatest(worst.sofa_creatinine, {{ points('worst.urine', [('< 200', 4), ('< 500', 3)]) }})
        as sofa_renal,
    {{ points('stays.age', [('< 24', 0), ('< 54', 3), ('< 78', 6), ('< 90', 9)], 7) }} as oasis_age,
    {{ points(
        minutes_between('stays.hospital_admitted_at', 'stays.admitted_at'),
        [('< 10.2', 5), ('< 297', 3), ('<= 1440', 0), ('<= 18708', 2)], 1
    ) }} as oasis_preiculos,
    {{ points('lowest.gcs', [('< 8', 10), ('< 14', 4), ('< 15', 3)]) }} as oasis_gcs,
    worst.oasis_heartrate,
    worst.oasis_meanbp,
    worst.oasis_resprate,
    worst.oasis_temp,
    {{ points('worst.urine', [('< 671.09', 10), ('< 1427', 5), ('<= 2544.14', 1), ('> 6896.8', 8)]) }}
        as oasis_urineoutput,
    coalesce(worst.oasis_mechvent, 0) as oasis_mechvent,
    case when stays.elective_surgery then 0 when not stays.elective_surgery then 6 end
        as oasis_electivesurgery
from {{ ref('stays') }} as stays
left join worst on stays.stay_id = worst.stay_id
left join respiration on stays.stay_id = respiration.stay_id
left join {{ ref('int_first_day_gcs') }} as lowest on stays.stay_id = lowest.stay_id
left join {{ ref('int_first_day_pressors') }} as pressors on stays.stay_id = pressors.stay_id
where {{ window_hours() }} >= 24
