with steps as (
    select
        0 as step,
        'ICU stays in the source' as criterion,
        0 as stays_removed
    {% for criterion in cohort_criteria() %}
        union all
        select
            {{ loop.index }} as step,
            '{{ criterion.criterion }}' as criterion,
            count(*) as stays_removed
        from {{ ref('eligibility') }}
        where reason = '{{ criterion.reason }}'
    {% endfor %}
),

source as (
    select count(*) as stays from {{ ref('eligibility') }}
)

select
    steps.step,
    steps.criterion,
    steps.stays_removed,
    cast(source.stays - sum(steps.stays_removed) over (order by steps.step) as bigint) as stays_left
from steps
cross join source
order by steps.step
