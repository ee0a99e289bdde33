with readings as (
    select
        stay_id,
        variable,
        value,
        -- A reading exactly at the window's end joins the last hour.
        least(cast(floor(minute / 60) as int), {{ window_hours() - 1 }}) as hour
    from {{ ref('window_observations') }}
    where minute >= 0
),

measured_hours as (
    select
        {% for row in feature_variables() %}
            {% set value = "case when variable = '" ~ row.variable ~ "' then value end" %}
            {{ stable_sum(value) if row.kind == 'amount' else stable_avg(value) }}
                as {{ adapter.quote(row.variable) }},
        {% endfor %}
        stay_id,
        hour
    from readings
    group by stay_id, hour
)

select
    cohort.stay_id,
    hours.hour
    {% for row in feature_variables() %}
        , measured_hours.{{ adapter.quote(row.variable) }}
    {% endfor %}
from {{ ref('cohort') }} as cohort
cross join {{ integers_below(window_hours(), 'hour') }} as hours
left join measured_hours on cohort.stay_id = measured_hours.stay_id and hours.hour = measured_hours.hour
