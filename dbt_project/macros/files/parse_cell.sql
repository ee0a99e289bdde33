{#- The select items for one column of a file that a person saved; `stored_as` is its SQL type. -#}
{% macro parse_cell(cell, stored_as, name, type, style, is_optional) -%}
    {%- set is_text = stored_as == 'varchar' -%}
    {%- set place = quoted(style.file ~ ', column ' ~ name) -%}
    {%- set text = cell if is_text else as_text(cell, stored_as, place) -%}

    {#- R writes a missing patient or unit as NA. In a required column that may be sodium. -#}
    {%- if is_optional and type in ['text', 'id'] -%}
        {%- set words = missing_words() + (unknown_words() if type == 'id' else []) -%}
        {%- set text = 'case when not ' ~ is_one_of(text, words) ~ ' then ' ~ text ~ ' end' -%}
    {%- endif -%}

    {%- if type == 'text' -%}
        {{ text }} as {{ name }}
    {%- elif type == 'id' -%}
        {#- pandas saves whole numbers as 7.0 once one of them is missing. -#}
        case
            when {{ text }} not like '%.0' then {{ text }}
            when {{ full_match(text, '\\d+\\.0') }} then replace({{ text }}, '.0', '')
            else {{ text }}
        end as {{ name }}
    {%- elif type == 'yes_no' -%}
        {{ or_refuse(parse_yes_no(text), text, place, 'is neither yes nor no') }} as {{ name }}
    {%- elif type in ['number', 'reading'] -%}
        {%- set number = finite(
            parse_number(plainly_typed(cell), quoted(style.decimal_mark), place) if is_text
            else 'cast(' ~ cell ~ ' as double)'
        ) -%}
        {%- if type == 'number' -%}
            {{ or_refuse(number, text, place, 'is not a number') }} as {{ name }}
        {%- else -%}
            {{ number }} as {{ name }},
            {{ parse_yes_no(text) if is_text else 'cast(null as boolean)' }} as {{ name }}_yes_no
        {%- endif -%}
    {%- elif stored_as.startswith('timestamp') or stored_as == 'date' -%}
        cast({{ cell }} as timestamp) as {{ name }},
        {{ 'zone' in stored_as }} as {{ name }}_is_zoned,
        cast({{ cell }} as timestamp) = date_trunc('day', cast({{ cell }} as timestamp)) as {{ name }}_is_midnight
    {%- else -%}
        {{ or_refuse(
            parse_time(text, style.date_order, place), text, place,
            'is not a date and time such as 2024-03-31 14:05'
        ) }} as {{ name }},
        {{ has_time_zone(text) }} as {{ name }}_is_zoned,
        {{ is_midnight(text) }} as {{ name }}_is_midnight
    {%- endif -%}
{%- endmacro %}

{% macro refuse_cell(text, place, complaint) -%}
    {{ fail(place ~ " || ': \"' || left(" ~ text ~ ", 60) || '\" ' || " ~ quoted(complaint)) }}
{%- endmacro %}

{#- The parsed value; NULL for the usual ways to write "missing"; an error for anything else. -#}
{% macro or_refuse(parsed, text, place, complaint) -%}
    coalesce(
        {{ parsed }},
        case
            when not {{ is_one_of(text, missing_words() + unknown_words()) }}
                then {{ refuse_cell(text, place, complaint) }}
        end
    )
{%- endmacro %}

{% macro missing_words() %}
    {{ return(['', 'na', 'n/a', '#n/a', 'nan', 'nat', 'null', 'none', '\\n', '-', '–', '.']) }}
{% endmacro %}

{#- Not the same as missing for a unit, which is then taken to be the usual one. -#}
{% macro unknown_words() %}
    {{ return(['unknown', '?']) }}
{% endmacro %}

{% macro is_one_of(text, words) -%}
    (lower({{ text }}) in ({% for word in words %}{{ quoted(word) }}{{ ', ' if not loop.last }}{% endfor %}))
{%- endmacro %}

{% macro parse_yes_no(text) -%}
    case
        when lower({{ text }}) in ('1', '1.0', '1,0', 'true', 't', 'yes', 'y') then true
        when lower({{ text }}) in ('0', '0.0', '0,0', 'false', 'f', 'no', 'n') then false
    end
{%- endmacro %}
