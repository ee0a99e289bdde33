-- Creatinine that rises by 0.3 mg/dL or more within the window.
with rises as (
    select
        stay_id,
        creatinine - min(creatinine) over (partition by stay_id order by hour) as rise
    from hourly
)

select distinct stay_id
from rises
where round(rise, 2) >= 0.3
