{#- Lists: the one in a group whose row meets a condition, a literal, and where indexes start. -#}
{% macro only_list(values, condition) -%}
    {{ adapter.dispatch('only_list', 'icurisk')(values, condition) }}
{%- endmacro %}

{% macro default__only_list(values, condition) -%}
    any_value(case when {{ condition }} then {{ values }} end)
{%- endmacro %}

{% macro spark__only_list(values, condition) -%}
    any_value(case when {{ condition }} then {{ values }} end, true)
{%- endmacro %}

{% macro list_of(values) -%}
    {{ adapter.dispatch('list_of', 'icurisk')(values) }}
{%- endmacro %}

{% macro default__list_of(values) -%} [{{ values | join(', ') }}] {%- endmacro %}

{% macro spark__list_of(values) -%} array({{ values | join(', ') }}) {%- endmacro %}

{% macro first_index() -%}
    {{ return(0 if target.type == 'spark' else 1) }}
{%- endmacro %}
