{% set series = feature_variables() + derived_series() %}

with day_before as (
    select
        stay_id,
        variable,
        value,
        -- Ties within a minute are settled by value, so row order does not matter.
        row_number() over (partition by stay_id, variable order by minute desc, value desc) as recency
    from {{ ref('window_observations') }}
    where minute < 0
),

baselines as (
    select
        {% for row in series if 'baseline' in statistics_of(row) %}
            max(case when variable = '{{ row.variable }}' then value end) as {{ row.variable }}__baseline,
        {% endfor %}
        stay_id
    from day_before
    where recency = 1
    group by stay_id
)

select
    cohort.stay_id
    {% for row in series %}
        {% for statistic in statistics_of(row) %}
            {% set column = row.variable ~ '__' ~ statistic %}
            {% set source = 'baselines.' ~ column if statistic == 'baseline' else 'of_' ~ row.variable ~ '.' ~ statistic %}
            {% set value = 'coalesce(' ~ source ~ ', 0)' if statistic.endswith('count') else source %}
            , cast({{ value }} as float) as {{ column }}
        {% endfor %}
    {% endfor %}
from {{ ref('cohort') }} as cohort
left join baselines on cohort.stay_id = baselines.stay_id
{% for row in series %}
    left join {{ ref('hourly_statistics') }} as of_{{ row.variable }}
        on cohort.stay_id = of_{{ row.variable }}.stay_id and of_{{ row.variable }}.variable = '{{ row.variable }}'
{% endfor %}
