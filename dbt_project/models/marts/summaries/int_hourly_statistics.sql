-- One row a cohort stay and series. Statistics of hourly values rather than of readings, so that a
-- monitor sampled every five minutes and a chart written every hour give the same summaries.
{{ config(materialized='view', schema='staging') }}
{% set hours = window_hours() %}
{% set series = feature_variables() + derived_series() %}

with oxygen as (
    select
        stay_id,
        hour,
        {{ carried_forward('fio2', 'partition by stay_id order by hour') }} as latest_fio2
    from {{ ref('hourly') }}
    where fio2 is not null or pao2 is not null
),

all_series as (
    select
        {% for row in series %}
            cast({{ row.sql or adapter.quote(row.variable) }} as float) as {{ adapter.quote(row.variable) }},
        {% endfor %}
        hourly.stay_id,
        hourly.hour
    from {{ ref('hourly') }} as hourly
    left join oxygen on hourly.stay_id = oxygen.stay_id and hourly.hour = oxygen.hour
),

-- Single-precision terms add up exactly in double precision, so row order changes no sum below.
terms as (
    select
        stay_id,
        variable,
        hour,
        cast(value as double) as value,
        cast(value as double) * value as square,
        cast(power(2, (hour - {{ hours }}) * 8 / {{ hours }}) as float) as recency,
        case when hour < {{ hours / 8 }} then value end as early,
        case when hour + 1 > {{ hours / 2 }} then value end as second_half,
        case when hour + 1 > {{ hours * 3 / 4 }} then value end as late,
        case when hour + 1 > {{ hours * 7 / 8 }} then value end as final
    from all_series
    unpivot (
        value for variable in (
            {% for row in series %}
                {{ adapter.quote(row.variable) }}{{ ',' if not loop.last }}
            {% endfor %}
        )
    )
),

sums as (
    select
        stay_id,
        variable,
        count(*) as count,
        count(late) as late_count,
        count(second_half) as second_half_count,
        min(hour) as first_hour,
        {{ hours - 1 }} - max(hour) as hours_since,
        min_by(value, hour) as first,
        max_by(value, hour) as last,
        min(value) as min,
        max(value) as max,
        min(second_half) as second_half_min,
        max(second_half) as second_half_max,
        min(late) as late_min,
        max(late) as late_max,
        sum(value) as total,
        sum(second_half) as second_half_total,
        sum(late) as late_total,
        sum(early) / nullif(count(early), 0) as early_mean,
        sum(final) / nullif(count(final), 0) as final_mean,
        sum(cast(value * recency as float)) / sum(recency) as recent,
        sum(cast(square as float)) + sum(square - cast(square as float)) as squares,
        sum(hour) as hours,
        sum(hour * hour) as squared_hours,
        sum(hour * value) as products
    from terms
    group by stay_id, variable
)

select
    *,
    total / count as mean,
    case when count > 1 then last - first end as change,
    sqrt(greatest(squares - total * total / count, 0) / nullif(count - 1, 0)) as sd,
    (count * products - hours * total) / nullif(count * squared_hours - hours * hours, 0) as trend,
    second_half_total / nullif(second_half_count, 0) as second_half_mean,
    second_half_total / nullif(second_half_count, 0)
    - (total - second_half_total) / nullif(count - second_half_count, 0) as half_change,
    late_total / nullif(late_count, 0) as late_mean
from sums
