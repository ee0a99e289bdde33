{#-
    A query for the wanted columns that a CSV file has, and their types. The header is the line
    that names most of them, and it gives the delimiter; nothing is guessed from the rows.
-#}
{% macro default__scan_csv(file, columns, by_hand) %}
    {% set header = csv_header(file, columns) %}
    {% set positions = column_positions(file, header.headings, columns) %}
    {% set types = {} %}
    {% set cells = {} %}
    {% for heading in header.headings %}
        {% do cells.update({'cell_' ~ loop.index0: 'varchar'}) %}
    {% endfor %}
    {% for name, position in positions.items() %}
        {% do types.update({name: 'varchar' if by_hand else columns[name]}) %}
        {% do cells.update({'cell_' ~ position: types[name]}) %}
    {% endfor %}
    {% if by_hand %}
        {% do cells.update({'surplus': 'varchar'}) %}
    {% endif %}

    {% set query -%}
        select
            {{ other_cells(header.headings, cells | list, positions) }},
        {%- for name, position in positions.items() %}
            {{ clean_cell('cell_' ~ position) if by_hand else 'cell_' ~ position }} as {{ name }}{{ ',' if not loop.last }}
        {%- endfor %}
        from read_csv(
            {{ raw_path(file) }}, auto_detect = false, columns = {{ cells }}, header = true,
            skip = {{ header.lines_above }}, delim = '{{ header.delimiter }}', quote = '"', escape = '"',
            hive_partitioning = false
            {%- if file.lower().endswith('.gz') %}, compression = 'gzip'{% endif %}
            {#- The parallel reader cannot both pad short rows and follow line breaks in a cell. #}
            {%- if by_hand %}, strict_mode = false, null_padding = true, parallel = false{% endif %}
        )
        {%- if by_hand %}
        where case
            when trim(surplus) <> '' then {{ fail(
                quoted(file ~ ' has a row with more cells than its header, starting "')
                ~ " || left(coalesce(cell_0, ''), 20) || " ~ quoted('". Put quotes around cells that hold the delimiter.')
            ) }}
            {#- A stray quote makes one cell of all the rows below it. #}
            when regexp_matches(
                concat_ws(chr(13), {{ cells | join(', ') }}),
                '\n([^\r\n]*?[{{ header.delimiter }}]){ {{- [positions | length - 1, 1] | max -}} }'
            ) then {{ fail(
                quoted(file ~ ' has a quote that is not closed, in the row starting "')
                ~ " || left(coalesce(cell_0, ''), 20) || " ~ quoted('"')
            ) }}
            else coalesce({{ positions | join(', ') }}) is not null
        end
        {%- endif %}
    {%- endset %}
    {{ return({'query': query, 'types': types, 'delimiter': header.delimiter}) }}
{% endmacro %}

{% macro csv_header(file, columns) %}
    {% set query %}
        select cast(json_array(line_number, line) as varchar)
        from (
            select line, row_number() over () as line_number
            from read_csv(
                {{ raw_path(file) }}, auto_detect = false, columns = {'line': 'varchar'},
                header = false, delim = '', quote = '', escape = '', strict_mode = false,
                parallel = false, hive_partitioning = false
                {%- if file.lower().endswith('.gz') %}, compression = 'gzip'{% endif %}
            )
            limit 50
        )
        order by
            len(list_intersect(
                string_split_regex(regexp_replace(lower(line), '[^a-z0-9,;|\t]', '', 'g'), '[,;|\t]'),
                {{ columns | map('replace', '_', '') | list }}
            )) desc nulls last,
            line_number
        limit 1
    {% endset %}
    {% set line_number, line = fromjson((probe(query) + ['[0, null]'])[0]) %}
    {% if not line %}
        {{ stop(file ~ ' is empty') }}
    {% endif %}
    {% set unquoted = modules.re.sub('"[^"]*"', '', line) %}
    {% set found = namespace(delimiter=',') %}
    {% for delimiter in [';', '\t', '|'] if unquoted.count(delimiter) > unquoted.count(found.delimiter) %}
        {% set found.delimiter = delimiter %}
    {% endfor %}
    {% set outside_quotes = modules.re.escape(found.delimiter) ~ '(?=(?:[^"]*"[^"]*")*[^"]*$)' %}
    {{ return({
        'lines_above': line_number - 1,
        'delimiter': found.delimiter,
        'headings': modules.re.split(outside_quotes, line),
    }) }}
{% endmacro %}

{#- Without padding, no-break spaces included; NULL if nothing is left. -#}
{% macro clean_cell(cell) -%}
    nullif(trim({{ cell }}, ' ' || chr(9) || chr(160)), '')
{%- endmacro %}
