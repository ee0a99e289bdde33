{#- A double to six places. One that does not fit stops the query. -#}
{% macro as_decimal(value) -%}
    {{ adapter.dispatch('as_decimal', 'icurisk')(value) }}
{%- endmacro %}

{% macro default__as_decimal(value) -%} cast({{ value }} as decimal(18, 6)) {%- endmacro %}

{#- DuckDB's cast rounds the scaled double. -#}
{% macro spark__as_decimal(value) -%}
    case
        when abs({{ value }}) >= 1e12 then {{ fail("'an amount is too large to add up'") }}
        else cast(round(({{ value }}) * 1e6) / 1e6 as decimal(18, 6))
    end
{%- endmacro %}
