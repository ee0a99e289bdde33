-- Every reading lies in the window and in its variable's range.
with extremes as (
    select
        variable,
        max(minute) as last_minute,
        min(value) as lowest,
        max(value) as highest
    from {{ ref('window_observations') }}
    group by variable
)

select extremes.variable
from extremes
inner join {{ ref('variables') }} as variables on extremes.variable = variables.variable
where
    extremes.last_minute > {{ window_end() }}
    or extremes.lowest < variables.minimum
    or extremes.highest > variables.maximum
