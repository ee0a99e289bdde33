{#- Each different row of a table once, with the number of its `copies`. -#}
{% macro distinct_rows(table) -%}
    (select *, count(*) as copies from {{ table }} group by all)
{%- endmacro %}
