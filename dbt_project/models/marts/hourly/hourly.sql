{% set variables = feature_variables() %}
{# A pivot costs rows × columns. Labs are most of the columns and few of the rows, so they pivot apart. #}
{% set groups = {
    'labs': variables | selectattr('is_lab') | list,
    'charted': variables | rejectattr('is_lab') | list,
} %}
{% set columns = [] %}
{% for row in variables %}
    {% do columns.append(('labs.' if row.is_lab else 'charted.') ~ adapter.quote(row.variable)) %}
{% endfor %}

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

{% for name, members in groups.items() %}
    {% set names = members | map(attribute='variable') %}
    {{ name }} as (
        select
            {% for row in members %}
                {% set value = "case when variable = '" ~ row.variable ~ "' then value end" %}
                {{ stable_sum(value) if row.kind == 'amount' else stable_avg(value) }}
                    as {{ adapter.quote(row.variable) }},
            {% endfor %}
            stay_id,
            hour
        from readings
        where variable in ('{{ names | join("', '") }}')
        group by stay_id, hour
    ),
{% endfor %}

grid as (
    select
        cohort.stay_id,
        hours.hour
    from {{ ref('cohort') }} as cohort
    cross join {{ integers_below(window_hours(), 'hour') }} as hours
)

select
    grid.stay_id,
    grid.hour,
    {{ columns | join(', ') }}
from grid
left join labs on grid.stay_id = labs.stay_id and grid.hour = labs.hour
left join charted on grid.stay_id = charted.stay_id and grid.hour = charted.hour
