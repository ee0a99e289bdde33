{#- Without the spaces at either end, no-break ones and the like included. -#}
{% macro trimmed(text) -%}
    {{ adapter.dispatch('trimmed', 'icurisk')(text) }}
{%- endmacro %}

{% macro default__trimmed(text) -%} trim({{ text }}) {%- endmacro %}

{% macro spark__trimmed(text) -%} {{ without_matches(text, '^\\p{Zs}+|\\p{Zs}+\\z') }} {%- endmacro %}
