{{ config(materialized='view') }}

select
    stay_id,
    hour,
    {% for row in feature_variables() %}
        {{ adapter.quote(row.variable) }} is not null as {{ adapter.quote(row.variable) }}{{ ',' if not loop.last }}
    {% endfor %}
from {{ ref('hourly') }}
