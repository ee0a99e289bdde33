{% set columns = {
    'stay_id': 'id', 'time': 'time', 'variable': 'text', 'value': 'reading', 'unit': 'text',
} %}
{% set file = find_table('observations') or 'observations' %}
{% set no_conversion = 'null as factor, null as shift, null as fallback_factor, null as fallback_shift' %}

with named_items as (
    select
        item,
        variable,
        factor,
        shift,
        fallback_factor,
        fallback_shift
    from {{ ref('custom_items') }}
    union all
    select
        variable as item,
        variable,
        {{ no_conversion }}
    from {{ ref('variables') }}
    where variable not in (select custom_items.item from {{ ref('custom_items') }} as custom_items)
),

-- A row that states its unit is converted by that alone, so it gets an item with no conversion.
items as (
    select * from named_items
    union all
    select
        '=' || variable as item,
        variable,
        {{ no_conversion }}
    from {{ ref('variables') }}
),

names as (
    select
        named_items.item,
        named_items.variable,
        variables.unit,
        variables.kind = 'flag' as is_flag
    from named_items
    inner join {{ ref('variables') }} as variables on named_items.variable = variables.variable
),

units as (
    select
        unit,
        spelling,
        variable,
        factor,
        shift
    from {{ ref('units') }}
    union all
    select
        unit,
        unit as spelling,
        null as variable,
        null as factor,
        null as shift
    from {{ ref('variables') }}
),

conversions as (
    select
        variables.variable,
        {{ spelling('units.spelling') }} as spelling,
        coalesce(units.factor, 1) as factor,
        coalesce(units.shift, 0) as shift
    from units
    inner join {{ ref('variables') }} as variables
        on units.unit = variables.unit and coalesce(units.variable = variables.variable, true)
    qualify row_number() over (
        partition by variables.variable, {{ spelling('units.spelling') }}
        order by units.variable nulls last, units.spelling, units.factor nulls last
    ) = 1
),

raw_rows as (
    select
        *,
        case when unit is not null then nullif({{ spelling('unit') }}, '') end as unit_spelling
    from {{ distinct_rows(read_table('observations', columns, ['unit'], with_other_cells=true)) }} as distinct_rows
),

parsed as (
    select
        'observations' as source_table,
        {{ custom_stay_id('raw_rows', file) }} as stay_id,
        raw_rows.copies,
        raw_rows.time_is_midnight as is_at_midnight,
        cast(null as double) as known_minute,
        case
            when conversions.variable is not null then '=' || names.variable
            when raw_rows.unit_spelling is null or names.unit is null or raw_rows.value is null then names.item
            when raw_rows.unit_spelling in ('na', 'n/a', 'null', 'none') then names.item
            else {{ fail(
                quoted(file ~ ' has ') ~ " || names.variable || ' in the unknown unit \"' || left(raw_rows.unit, 40)"
                ~ " || '\". Convert it to ' || names.unit || ', or add it to units.csv with --seeds.'"
            ) }}
        end as item,
        {{ minutes_since_admission('stays', 'raw_rows.time', file ~ ', column time') }} as minute,
        case
            when names.is_flag then coalesce(raw_rows.value, cast(raw_rows.value_yes_no as double))
            else raw_rows.value * coalesce(conversions.factor, 1) + coalesce(conversions.shift, 0)
        end as value,
        case
            when names.is_flag and coalesce(raw_rows.value = 0, not raw_rows.value_yes_no) then 'flag not set'
        end as rejection
    from raw_rows
    {{ join_custom_stay('raw_rows') }}
    left join names on lower(raw_rows.variable) = names.item
    left join conversions
        on names.variable = conversions.variable and raw_rows.unit_spelling = conversions.spelling
)

{{ judge_readings('parsed', 'items', keep=['copies', 'is_at_midnight']) }}
