{{ config(materialized='view') }}

select
    stay_id,
    variable,
    minute,
    known_minute,
    value
from {{ staged('readings') }}
where fate = 'kept'
