{#-
    Bedside charting, the largest table by far. Rows of unmapped items are blanked and identical
    rows are merged, so that one pass both counts every row and stores only what is used.
-#}
{% macro mimic_chartevents() -%}
{%- set table = 'chartevents' -%}
with merged as (
    select
        mapped.itemid,
        {%- for column, name, type in [
            (mimic_stay_column(), 'stay', 'bigint'), ('charttime', 'charttime', 'timestamp'),
            ('storetime', 'storetime', 'timestamp'),
        ] %}
        case when mapped.itemid is not null then cast(raw.{{ column }} as {{ type }}) end as {{ name }},
        {%- endfor %}
        case when mapped.has_choices then raw.value end as choice,
        case
            when mapped.is_flag
                then nullif(cast(coalesce(cast(raw.valuenum as double) <> 0, raw.value <> '') as int), 0)
            when mapped.itemid is not null then cast(raw.valuenum as double)
        end as value,
        case when mapped.itemid is not null then cast(raw.error as int) = 1 end as is_error,
        count(*) as row_count
    from {{ read_table(table, {
        mimic_stay_column(): unparsed(table, 'bigint'), 'itemid': 'int',
        'charttime': unparsed(table, 'timestamp'), 'storetime': unparsed(table, 'timestamp'),
        'value': 'varchar', 'valuenum': unparsed(table, 'double'), 'error': unparsed(table, 'int'),
    }, optional=['error'] if dataset() == 'mimic4' else []) }} as raw
    left join {{ mimic_mapped_ids() }} as mapped on raw.itemid = mapped.itemid
    group by all
),

choices as (
    select
        item,
        variable,
        {{ mimic_item_id('item') }} as itemid,
        lower(substr(item, strpos(item, ':') + 1)) as choice
    from {{ mimic_items() }}
    where contains(item, ':')
),

parsed as (
    select
        '{{ table }}' as source_table,
        coalesce(choices.item, cast(merged.itemid as varchar)) as item,
        stays.stay_id,
        {{ minutes_between('stays.admitted_at', 'merged.charttime') }} as minute,
        {{ minutes_between('stays.admitted_at', 'merged.storetime') }} as known_minute,
        merged.value,
        case
            when choices.item is not null and choices.variable is null then 'item not mapped'
            when merged.is_error then 'marked as an error'
        end as rejection,
        merged.row_count
    from merged
    left join choices
        on merged.itemid = choices.itemid and lower(trim(merged.choice)) = choices.choice
    left join {{ mimic_stay_times() }} as stays on merged.stay = stays.stay
)

{{ judge_readings('parsed', mimic_items(), keep=['row_count']) }}
{%- endmacro %}
