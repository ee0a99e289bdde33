{#- Text without what varies between ways to write one name or unit: "x10^9/L" is "109/l". -#}
{% macro spelling(text) -%}
    {%- set plain = "translate(lower(" ~ text ~ "), 'µμ³⁹', 'uu39')" -%}
    regexp_replace({{ without_matches(plain, '&#176;|&deg;|[ \\t\\n\\f\\r\\x{a0}°º^*_.-]') }}, '^[x×]', '')
{%- endmacro %}
