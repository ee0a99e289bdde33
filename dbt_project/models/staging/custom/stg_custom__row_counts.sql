{{ config(materialized='ephemeral') }}

select
    'stays' as source_table,
    cast(null as string) as variable,
    fates.fate,
    sum(case fates.fate when 'kept' then 1 else stays.copies - 1 end) as row_count
from {{ ref('stg_custom__stay_rows') }} as stays
cross join (values ('kept'), ('duplicate')) as fates (fate)
group by all
having row_count > 0
