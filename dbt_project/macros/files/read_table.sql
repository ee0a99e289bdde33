{#-
    A raw table as a subquery: `columns` maps lower-case names to types, and those named in
    `optional` may be absent from the file.

    A SQL type suits a file that a program wrote. These types suit one that a person saved:
    `text`, `id`, `number`, `yes_no`, `time` (adds NAME_is_zoned and NAME_is_midnight) and `reading`
    (NULL where the cell is no number; adds NAME_yes_no).

    `with_other_cells` adds `other_cells`, which is equal in rows that agree in the file's other columns.
-#}
{% macro read_table(name, columns, optional=[], with_other_cells=false) %}
    {% if not execute %}
        {{ return(name) }}
    {% endif %}
    {% set file = find_table(name) %}
    {% if file is none %}
        {{ stop('the table ' ~ name ~ ' is missing: expected ' ~ name ~ '.csv, .csv.gz or .parquet') }}
    {% endif %}
    {{ return(read_file(file, columns, optional, with_other_cells)) }}
{% endmacro %}

{% macro read_file(file, columns, optional=[], with_other_cells=false) %}
    {% set cell_types = ['text', 'id', 'number', 'yes_no', 'time', 'reading'] %}
    {% set by_hand = columns.values() | select('in', cell_types) | list | length > 0 %}
    {% set scan = scan_parquet(file, columns, by_hand) if file.lower().endswith('.parquet')
        else adapter.dispatch('scan_csv', 'icurisk')(file, columns, by_hand) %}

    {% set missing = columns | reject('in', scan.types) | reject('in', optional) | list %}
    {% if missing %}
        {{ stop(file ~ ' has no column named ' ~ missing | join(', ')) }}
    {% endif %}

    {% set style = cell_style(file, scan, columns, optional) if by_hand else none %}
    {% set query -%}
        (
            select
                {{- ' other_cells,' if with_other_cells }}
            {%- for name, type in columns.items() %}
                {%- set cell = name if name in scan.types else 'cast(null as string)' %}
                {% if by_hand -%}
                    {{ parse_cell(cell, scan.types.get(name, 'varchar'), name, type, style, name in optional) }}
                {%- else -%}
                    cast({{ cell }} as {{ type }}) as {{ name }}
                {%- endif %}{{ ',' if not loop.last }}
            {%- endfor %}
            from ({{ scan.query }})
        )
    {%- endset %}
    {{ return(query) }}
{% endmacro %}

{#- "Stay ID", "stay-id" and "STAY_ID" are one name. -#}
{% macro column_key(heading) %}
    {{ return(modules.re.sub('[^a-z0-9]', '', heading.lower())) }}
{% endmacro %}

{#- Where each wanted column is among a file's headings. -#}
{% macro column_positions(file, headings, columns) %}
    {% set keys = [] %}
    {% for heading in headings %}
        {% do keys.append(column_key(heading)) %}
    {% endfor %}
    {% set positions = {} %}
    {% for name in columns if column_key(name) in keys %}
        {% if keys.count(column_key(name)) > 1 %}
            {{ stop(file ~ ' has more than one column named ' ~ name) }}
        {% endif %}
        {% do positions.update({name: keys.index(column_key(name))}) %}
    {% endfor %}
    {{ return(positions) }}
{% endmacro %}

{#- One value for a row's `cells` outside the wanted `positions`. The row numbers of pandas and R say nothing. -#}
{% macro other_cells(headings, cells, positions) -%}
    {%- set others = [] -%}
    {%- for heading in headings -%}
        {%- if loop.index0 not in positions.values() and column_key(heading) not in ['', 'unnamed0', 'indexlevel0'] -%}
            {%- do others.append("coalesce(trim(cast(" ~ cells[loop.index0] ~ " as string)), '')") -%}
        {%- endif -%}
    {%- endfor -%}
    {{ "md5(concat_ws('|', " ~ others | join(', ') ~ '))' if others else 'true' }} as other_cells
{%- endmacro %}
