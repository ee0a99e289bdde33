{#- The latest value that is not NULL, over an ordered window. -#}
{% macro carried_forward(value, window) -%}
    {{ adapter.dispatch('carried_forward', 'icurisk')(value, window) }}
{%- endmacro %}

{% macro default__carried_forward(value, window) -%}
    last_value({{ value }} ignore nulls) over ({{ window }})
{%- endmacro %}

{% macro spark__carried_forward(value, window) -%}
    last_value({{ value }}) ignore nulls over ({{ window }})
{%- endmacro %}
