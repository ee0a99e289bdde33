{#- Text with a decimal point as a number, or NULL. -#}
{% macro as_double(text) -%}
    {{ adapter.dispatch('as_double', 'icurisk')(text) }}
{%- endmacro %}

{% macro default__as_double(text) -%} try_cast({{ text }} as double) {%- endmacro %}

{#- What DuckDB takes for a number: Spark's own cast would read "2d" and "98F", but not "1_000". -#}
{% macro spark__as_double(text) -%}
    {%- set number = '^\\s*\\+?-?(N(\\.(N)?)?|\\.N)([eE][-+]?N)?\\s*\\z' | replace('N', '\\d+(?:_\\d+)*') -%}
    try_cast({{ without_matches('regexp_extract(' ~ text ~ ', ' ~ quoted(number) ~ ', 0)', '[_+]') }} as double)
{%- endmacro %}
