{#- An expression that stops the query with a message for the user. -#}
{% macro fail(message) -%}
    {{ adapter.dispatch('fail', 'icurisk')("'icurisk: ' || " ~ message) }}
{%- endmacro %}

{% macro default__fail(message) -%} error({{ message }}) {%- endmacro %}

{% macro spark__fail(message) -%} raise_error({{ message }}) {%- endmacro %}
