{% macro mimic_stay_column() %}
    {{ return('icustay_id' if dataset() == 'mimic3' else 'stay_id') }}
{% endmacro %}

{% macro mimic_items() %}
    {{ return(ref(dataset() ~ '_items')) }}
{% endmacro %}

{#- The stays by their numeric id, which joins faster than text. -#}
{% macro mimic_stay_times() -%}
    (select cast(stay_id as bigint) as stay, stay_id, admitted_at from {{ staged('stays') }})
{%- endmacro %}

{#- The id in a seed's item, which is `ID`, or `ID:TEXT` for one choice of an item's list. -#}
{% macro mimic_item_id(item) -%}
    coalesce(
        try_cast(split_part({{ item }}, ':', 1) as int),
        {{ fail("'the item seed has \"' || " ~ item ~ " || '\" where an itemid such as 220045 belongs.'") }}
    )
{%- endmacro %}

{% macro mimic_mapped_ids() -%}
    (
        select
            {{ mimic_item_id('items.item') }} as itemid,
            bool_or(contains(items.item, ':')) as has_choices,
            coalesce(bool_or(variables.kind = 'flag'), false) as is_flag
        from {{ mimic_items() }} as items
        left join {{ ref('variables') }} as variables on items.variable = variables.variable
        group by all
    )
{%- endmacro %}

{#-
    The type to read a large table's column as. Most rows are not mapped, so text is parsed only
    where they are; Parquet needs no parsing.
-#}
{% macro unparsed(table, type) %}
    {{ return(type if execute and (find_table(table) or '').lower().endswith('.parquet') else 'varchar') }}
{% endmacro %}
