with sizes as (
    select
        (select count(*) from {{ ref('cohort') }}) as stays,
        (select min(stays_left) from {{ ref('cohort_attrition') }}) as stays_left,
        (select count(*) from {{ ref('hourly') }}) as hours,
        (select count(*) from {{ ref('stay_summaries') }}) as summaries,
        (select count(*) from {{ ref('event_documents') }}) as documents
)

select stays
from sizes
where stays <> stays_left or stays <> summaries or stays <> documents or hours <> stays * {{ window_hours() }}
