{{ config(materialized='view', schema='staging') }}

-- SOFA's points for adrenergic drugs: the highest grade that ran for an hour in all on the first
-- day, or was still running at its end. Rates are in mcg/kg/min, rounded as a pump is set; one
-- that is not known has its drug's lowest grade.

with graded as (
    select
        stay_id,
        case when end_minute >= 1440 then 60 else end_minute - minute end as minutes,
        case
            when item = 'dobutamine' then 2
            when item = 'dopamine'
                then {{ points(rounded('coalesce(rate, 0)', 1), [('> 15', 4), ('> 5', 3)], 2) }}
            else {{ points(rounded('coalesce(rate, 0)', 3), [('> 0.1', 4)], 3) }}
        end as grade
    from {{ ref('int_administrations') }}
    where
        item in ('dobutamine', 'dopamine', 'epinephrine', 'norepinephrine')
        and minute < 1440
        and {{ window_hours() }} >= 24
)

select
    stay_id,
    case
        {% for grade in [4, 3, 2] %}
            when {{ rounded('sum(case when grade >= ' ~ grade ~ ' then minutes end)', 3) }} >= 60 then {{ grade }}
        {% endfor %}
    end as grade
from graded
group by stay_id
