{#- Text without what varies between ways to write one name or unit: "x10^9/L" is "109/l". -#}
{% macro spelling(text) -%}
    regexp_replace(regexp_replace(translate(lower({{ text }}), 'µμ³⁹', 'uu39'), '&#176;|&deg;|[\s°º^*_.-]', '', 'g'), '^[x×]', '')
{%- endmacro %}
