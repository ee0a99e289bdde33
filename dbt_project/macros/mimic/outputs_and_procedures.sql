{#-
    Fluid outputs, and procedures as flags at their start. A procedure's value is its duration,
    which is not known until it ends, so it is never read.
-#}
{% macro mimic_outputs_and_procedures(procedures) -%}
{%- set stay = mimic_stay_column() -%}
{%- set common = {stay: 'bigint', 'itemid': 'int', 'storetime': 'timestamp'} -%}
with entries as (
    select
        'outputevents' as source_table,
        {{ stay }} as stay,
        itemid,
        charttime,
        storetime,
        value,
        case when iserror = 1 then 'marked as an error' end as rejection
    from {{ read_table(
        'outputevents', dict(common, charttime='timestamp', value='double', iserror='int'),
        optional=['iserror']
    ) }}

    union all

    select
        '{{ procedures }}' as source_table,
        {{ stay }} as stay,
        itemid,
        starttime as charttime,
        storetime,
        1 as value,
        case when statusdescription = 'Rewritten' then 'order rewritten' end as rejection
    from {{ read_table(procedures, dict(common, starttime='timestamp', statusdescription='varchar')) }}
),

parsed as (
    select
        entries.source_table,
        cast(entries.itemid as varchar) as item,
        stays.stay_id,
        {{ minutes_between('stays.admitted_at', 'entries.charttime') }} as minute,
        {{ minutes_between('stays.admitted_at', 'entries.storetime') }} as known_minute,
        entries.value,
        entries.rejection,
        1 as row_count
    from entries
    left join {{ mimic_stay_times() }} as stays on entries.stay = stays.stay
)

{{ judge_readings('parsed', mimic_items(), keep=['row_count']) }}
{%- endmacro %}
