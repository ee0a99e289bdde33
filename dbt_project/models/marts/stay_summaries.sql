with statistics as (
    select
        stay_id,
        variable,
        -- Ties within a minute are settled by value, so row order does not matter.
        min(case when minute >= 0 then (minute, value) end)[2] as first,
        max(case when minute >= 0 then (minute, value) end)[2] as last,
        max(case when minute < 0 then (minute, value) end)[2] as baseline,
        min(case when minute >= 0 then value end) as min,
        max(case when minute >= 0 then value end) as max,
        {{ stable_avg('case when minute >= 0 then value end') }} as mean,
        count(case when minute >= 0 then value end) as count
    from {{ ref('window_observations') }}
    group by stay_id, variable
)

select
    cohort.stay_id
    {% for row in feature_variables() %}
        {% for statistic in ['first', 'last', 'min', 'max', 'mean'] + ['baseline'] * row.is_lab %}
            , max(case when statistics.variable = '{{ row.variable }}' then statistics.{{ statistic }} end)
                as {{ row.variable }}__{{ statistic }}
        {% endfor %}
        , max(case when statistics.variable = '{{ row.variable }}' then statistics.count else 0 end)
            as {{ row.variable }}__count
    {% endfor %}
from {{ ref('cohort') }} as cohort
left join statistics on cohort.stay_id = statistics.stay_id
group by cohort.stay_id
