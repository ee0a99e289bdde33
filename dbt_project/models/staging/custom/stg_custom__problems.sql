-- A date that lost its time reads as midnight: a lab would be known too early, and a stay end too soon.

with midnights as (
    select
        'readings of ' || readings.variable as what,
        sum(cast(readings.is_at_midnight as int)) as at_midnight,
        count(*) as total
    from {{ ref('stg_custom__readings') }} as readings
    inner join {{ ref('variables') }} as variables on readings.variable = variables.variable
    -- Daily totals, flags and weights are charted at midnight in earnest.
    where readings.fate = 'kept' and variables.kind = 'level' and variables.variable <> 'weight'
    group by readings.variable

    union all

    select
        'values of discharged_at' as what,
        sum(cast(discharged_at_is_midnight as int)) as at_midnight,
        count(discharged_at) as total
    from {{ ref('stg_custom__stay_rows') }}
)

select
    'most ' || what || ' have a date but no time of day. Give the time, '
    || 'or 00:01 where it was midnight' as problem
from midnights
where at_midnight >= 5 and at_midnight * 2 > total
