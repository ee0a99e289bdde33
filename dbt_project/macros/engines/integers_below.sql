{#- A table of 0, 1, ... count - 1. -#}
{% macro integers_below(count, column) -%}
    (select cast(numbers.id as int) as {{ column }} from range({{ count }}) as numbers (id))
{%- endmacro %}
