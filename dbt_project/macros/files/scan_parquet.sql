{#- A query for the wanted columns that a Parquet file has, and their types. -#}
{% macro scan_parquet(file, columns, by_hand) %}
    {% set parquet = adapter.dispatch('open_parquet', 'icurisk')(file, columns) %}
    {% set mark = adapter.quote('')[0] %}
    {% set positions = column_positions(file, parquet.headings, columns) %}
    {% set types = {} %}
    {% set cells = [] %}
    {% for heading in parquet.headings %}
        {% do cells.append(mark ~ heading | replace(mark, mark * 2) ~ mark) %}
    {% endfor %}
    {% set query -%}
        select
            {{ other_cells(parquet.headings, cells, positions) }},
        {%- for name, position in positions.items() %}
            {%- do types.update({name: parquet.types[position]}) %}
            {%- set cell = cells[position] %}
            {{ 'nullif(' ~ trimmed(cell) ~ ", '')" if by_hand and types[name] == 'varchar' else cell }} as {{ name }}{{ ',' if not loop.last }}
        {%- endfor %}
        from {{ parquet.source }}
    {%- endset %}
    {{ return({'query': query, 'types': types}) }}
{% endmacro %}

{% macro default__open_parquet(file, columns) %}
    {% set source = 'read_parquet(' ~ raw_path(file) ~ ', hive_partitioning = false, union_by_name = true)' %}
    {% set headings, types = fromjson(probe(
        'select cast(json_array(list(column_name), list(lower(column_type))) as varchar)'
        ~ ' from (describe from ' ~ source ~ ')'
    )[0]) %}
    {{ return({'source': source, 'headings': headings, 'types': types}) }}
{% endmacro %}
