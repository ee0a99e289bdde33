{#- An aggregate: the values that are not NULL as a list, ordered by one expression. -#}
{% macro ordered_list(value, order_by) -%}
    {{ adapter.dispatch('ordered_list', 'icurisk')(value, order_by) }}
{%- endmacro %}

{% macro default__ordered_list(value, order_by) -%}
    coalesce(list({{ value }} order by {{ order_by }}) filter (where {{ value }} is not null), [])
{%- endmacro %}

{% macro spark__ordered_list(value, order_by) -%}
    array_sort(
        collect_list(struct({{ order_by }} as ordering, {{ value }} as element))
        filter (where {{ value }} is not null)
    ).element
{%- endmacro %}
