{#- A query for the wanted columns that a Parquet file has, and their types. -#}
{% macro scan_parquet(file, columns) %}
    {% set source = 'read_parquet(' ~ raw_path(file) ~ ', hive_partitioning = false)' %}
    {% set schema = fromjson(probe(
        'select cast(json_array(list(column_name), list(lower(column_type))) as varchar)'
        ~ ' from (describe from ' ~ source ~ ')'
    )[0]) %}
    {% set types = {} %}
    {% set query -%}
        select
        {%- for name, position in column_positions(file, schema[0], columns).items() %}
            {%- do types.update({name: schema[1][position]}) %}
            "{{ schema[0][position] | replace('"', '""') }}" as {{ name }}{{ ',' if not loop.last }}
        {%- endfor %}
        from {{ source }}
    {%- endset %}
    {{ return({'query': query, 'types': types}) }}
{% endmacro %}
