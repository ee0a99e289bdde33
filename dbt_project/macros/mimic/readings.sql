{% macro mimic_reading_models() %}
    {{ return(['chartevents', 'labevents', 'outputs_and_procedures']) }}
{% endmacro %}

{#- A row here may stand for many raw ones, so it names no source table: `row_counts` counts them. -#}
{% macro mimic_readings() -%}
{%- for model in mimic_reading_models() %}
select cast(null as varchar) as source_table, stay_id, variable, minute, known_minute, value, fate
from {{ staged(model) }}
union all
{%- endfor %}
select null, stay_id, variable, minute, known_minute, value, 'kept'
from {{ staged('totals') }}
{%- endmacro %}
