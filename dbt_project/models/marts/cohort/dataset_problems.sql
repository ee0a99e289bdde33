-- Faults of a dataset as a whole. They stop a build, but only warn when stays are scored.

with readings as (
    select
        source_table,
        variable,
        sum(row_count) as total,
        sum(case when fate = 'kept' then row_count else 0 end) as kept,
        sum(case when fate = 'no number' then row_count else 0 end) as wordy,
        sum(case when fate = 'outside plausible range' then row_count else 0 end) as implausible,
        sum(case when fate in ('no such stay', 'no time') then row_count else 0 end) as unplaced
    from {{ ref('data_quality') }}
    where variable is not null
    group by source_table, variable
),

features as (
    select
        readings.variable,
        max(variables.unit) as unit,
        sum(readings.kept) as kept,
        sum(readings.wordy) as wordy,
        sum(readings.implausible) as implausible
    from readings
    inner join {{ ref('variables') }} as variables on readings.variable = variables.variable
    where variables.is_feature
    group by readings.variable
)

select 'there are no usable heart rates: check the names, stay ids and times of the readings' as problem
from features
having coalesce(sum(case when variable = 'heart_rate' then kept end), 0) = 0

union all

select
    'most readings of ' || variable || ' are outside its plausible range: are they in '
    || coalesce(unit, 'the expected unit') || '?' as problem
from features
where implausible > kept and implausible >= 20

union all

select 'no reading of ' || variable || ' is a number' as problem
from features
where kept = 0 and wordy >= 20

union all

select 'most rows of ' || source_table || ' have no time or match no stay' as problem
from readings
-- Labs are also drawn outside the ICU; heart rates are not.
where variable = 'heart_rate' and unplaced * 2 > total

union all

select 'most rows of infusions have no time or match no stay' as problem
from {{ ref('data_quality') }}
where source_table = 'infusions'
having sum(case when fate in ('no such stay', 'no time') then row_count end) * 2 > sum(row_count)

union all

select problem from {{ staged('problems') }} as of_this_dataset

union all

select
    'no stay meets the cohort criteria'
    || coalesce(' (for example: ' || min(reason) || ')', '') as problem
from {{ ref('eligibility') }}
having count(reason) = count(*)
