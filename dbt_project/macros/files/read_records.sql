{#-
    The rows of every PhysioNet 2012 record, as text: file, stay_id, time, parameter, value and
    decimal_mark. Records are thousands of tiny files, which read_text opens three times as fast
    as read_csv; each may have its own delimiter and column order.
-#}
{% macro read_records() -%}
(
    with files as (
        select
            array_to_string(parse_path(filename)[-2:], '/') as file,
            parse_filename(filename, true) as stem,
            replace(replace(replace(replace(
                lower(content), chr(13), chr(10)), '"', ''), ' ', ''), chr(160), '') as content
        from read_text([
            {%- for folder in ['', '/[!._]*', '/[!._]*/[!._]*'] %}
            {{ raw_pattern(folder ~ '/[!.]*.[tT][xX][tT]') }},
            {{ raw_pattern(folder ~ '/[0-9]*.[cC][sS][vV]') }}{{ ',' if not loop.last }}
            {%- endfor %}
        ])
    ),

    headers as (
        select
            *,
            regexp_extract(content, '(?m)^(?:.*[,;|\t\x{feff}])?parameter(?:[,;|\t].*)?$') as header,
            regexp_extract(header, '[,;|\t]') as delimiter,
            string_split(ltrim(header, chr(65279)), delimiter) as headings,
            list_position(headings, 'time') as time_at,
            list_position(headings, 'parameter') as parameter_at,
            list_position(headings, 'value') as value_at
        from files
    ),

    {#- Materialised, so that the lines of many records share one vector. #}
    records as materialized (
        select
            file, delimiter, time_at, parameter_at, value_at,
            len(headings) as width,
            content[instr(content, header) + length(header):] as body,
            case
                when delimiter = ',' then 'point'
                when {{ shows_mark('body', ',') }}
                    then case when {{ shows_mark('body', '[.]') }} then 'mixed' else 'comma' end
                when {{ shows_mark('body', '[.]') }} then 'point'
                when delimiter = ';' then 'mixed'
                else 'unknown'
            end as decimal_mark,
            coalesce(
                nullif(regexp_extract(
                    string_split(regexp_extract(body, '(?m)^.*recordid.*$'), delimiter)[value_at],
                    '^(\w[\w-]*)(?:[.,]0+)?$', 1
                ), ''),
                {{ fail("file || ' has no RecordID'") }}
            ) as stay_id
        from headers
        where case
            when time_at + parameter_at + value_at is not null then true
            when regexp_full_match(stem, '\d+') or regexp_matches(content, ':\d\d.recordid')
                then {{ fail("file || ' has no header naming Time, Parameter and Value'") }}
        end
    ),

    lines as (
        select * exclude (body), unnest(string_split(body, chr(10))) as line from records
    )

    select
        file,
        stay_id,
        decimal_mark,
        cells[time_at] as time,
        cells[parameter_at] as parameter,
        cells[value_at] as value
    from (select *, string_split(line, delimiter) as cells from lines where line <> '')
    where case
        {#- A spreadsheet's 1:37 PM has lost its day, and DuckDB would read it as 01:37. #}
        when ends_with(cells[time_at], 'm') and contains(cells[time_at], ':')
            then {{ refuse_cell('cells[time_at]', 'file', 'is a time of day, not one since admission such as 37:45') }}
        when len(cells) = width and cells[parameter_at] <> '' then true
        when replace(line, delimiter, '') = '' then false
        when len(cells) >= width and array_to_string(cells[width + 1:], '') = '' then true
        else {{ refuse_cell('line', 'file', 'does not have as many cells as the header') }}
    end
)
{%- endmacro %}

{#- Whether the text has a number in which `mark` cannot be a thousands separator. -#}
{% macro shows_mark(text, mark) -%}
    regexp_matches({{ text }}, '\d{{ mark }}(\d\d?|\d{4,})\b|(\b0|\d{4}){{ mark }}\d')
{%- endmacro %}
