{{ config(materialized='view') }}

select
    'outcomes' as source_table,
    cast(null as varchar) as variable,
    case when stays.stay_id is null then 'no such stay' else 'kept' end as fate,
    count(*) as row_count
from {{ ref('stg_physionet2012__outcomes') }} as outcomes
left join {{ ref('stg_physionet2012__stays') }} as stays on outcomes.stay_id = stays.stay_id
group by all
