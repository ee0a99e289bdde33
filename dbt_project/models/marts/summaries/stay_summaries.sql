{% set series = feature_variables() + derived_series() %}
{% set statistics, columns = summary_columns(series) %}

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
),

-- Pivoting one list a series is several times as quick as pivoting each statistic.
listed as (
    select
        stay_id,
        variable,
        {{ list_of(statistics) }} as statistics
    from {{ ref('int_hourly_statistics') }}
),

pivoted as (
    select
        {% for row in series %}
            {{ only_list('statistics', "variable = '" ~ row.variable ~ "'") }} as of_{{ row.variable }},
        {% endfor %}
        stay_id
    from listed
    group by stay_id
)

select
    cohort.stay_id,
    {{ columns | join(', ') }}
from {{ ref('cohort') }} as cohort
left join pivoted on cohort.stay_id = pivoted.stay_id
left join baselines on cohort.stay_id = baselines.stay_id
