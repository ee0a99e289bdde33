{#- A table with one column, `value`: what any of the expressions gives for any row of `source`. -#}
{% macro distinct_values(expressions, source) -%}
    {{ adapter.dispatch('distinct_values', 'icurisk')(expressions | join(', '), source) }}
{%- endmacro %}

{% macro default__distinct_values(expressions, source) -%}
    (select distinct unnest(columns(*)) as value from (select distinct [{{ expressions }}] from ({{ source }})))
{%- endmacro %}

{% macro spark__distinct_values(expressions, source) -%}
    (select distinct value from (select explode(array({{ expressions }})) as value from ({{ source }})))
{%- endmacro %}
