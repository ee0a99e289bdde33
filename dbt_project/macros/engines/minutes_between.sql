{#- Elapsed minutes with their fraction; date_diff would count boundaries instead. -#}
{% macro minutes_between(start, end) -%}
    {{ adapter.dispatch('minutes_between', 'icurisk')(start, end) }}
{%- endmacro %}

{% macro default__minutes_between(start, end) -%}
    ((epoch_ms({{ end }}) - epoch_ms({{ start }})) / 60000)
{%- endmacro %}

{% macro spark__minutes_between(start, end) -%}
    ((unix_millis({{ end }}) - unix_millis({{ start }})) / 60000)
{%- endmacro %}
