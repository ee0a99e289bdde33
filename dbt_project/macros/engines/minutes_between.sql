{#- Elapsed minutes with their fraction; date_diff would count boundaries instead. -#}
{% macro minutes_between(start, end) -%}
    {{ adapter.dispatch('minutes_between', 'icurisk')(start, end) }}
{%- endmacro %}

{% macro default__minutes_between(start, end) -%}
    ((epoch_ms({{ end }}) - epoch_ms({{ start }})) / 60000)
{%- endmacro %}

{#- epoch_ms rounds, where unix_millis would cut. -#}
{% macro spark__minutes_between(start, end) -%}
    ((round(unix_micros({{ end }}), -3) - round(unix_micros({{ start }}), -3)) / 60000000)
{%- endmacro %}
