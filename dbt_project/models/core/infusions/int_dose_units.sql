{{ config(schema='staging') }}

-- Every unit of a dose or rate that can be converted, spelt in lower case without separators.

with quantities as (
    select * from {{ ref('dose_units') }}
    where base_unit <> 'h'
),

periods as (
    select * from {{ ref('dose_units') }}
    where base_unit = 'h'
),

weights as (
    select
        per_kg,
        repeat('kg', per_kg) as spelling
    from {{ integers_below(2, 'per_kg') }} as choices
)

select
    spelling,
    false as is_rate,
    base_unit,
    0 as per_kg,
    factor
from quantities

union all

select
    quantities.spelling || weights.spelling || periods.spelling as spelling,
    true as is_rate,
    quantities.base_unit,
    weights.per_kg,
    quantities.factor / periods.factor as factor
from quantities
cross join weights
cross join periods
