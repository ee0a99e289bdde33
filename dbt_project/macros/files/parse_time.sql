{#-
    A timestamp from text, in UTC if the text has an offset; NULL if it is none. A plain cast
    would drop "PM" and the offset, and take 01-02-15 for the year 1.
-#}
{% macro parse_time(text, date_order, place) -%}
    {{ adapter.dispatch('parse_time', 'icurisk')(text, date_order, place) }}
{%- endmacro %}

{% macro default__parse_time(text, date_order, place) -%}
    {%- set parts = 'regexp_extract(' ~ text ~ ", '" ~ time_pattern() ~ "', ['day', 'clock', 'half', 'zone'])" -%}
    {%- set orders = {'day first': ['%d', '%m'], 'month first': ['%m', '%d']} -%}
    {%- set numeric = [] -%}
    {%- for separator, year in [('/', '%y'), ('/', '%Y'), ('.', '%y'), ('.', '%Y'), ('-', '%Y')] -%}
        {%- do numeric.append((orders.get(date_order, ['%d', '%m']) + [year]) | join(separator)) -%}
    {%- endfor -%}
    {%- set named = ['%d-%b-%y', '%d-%b-%Y', '%d%b%Y', '%d %b %y', '%d %b %Y', '%d %B %Y', '%b %d, %Y', '%B %d, %Y', '%b %d %Y', '%B %d %Y'] -%}
    case
        when regexp_full_match({{ text }}, '\d{4}-\d\d-\d\d[ T]\d\d:\d\d(:\d\d(\.\d+)?)?')
            then try_cast(trim({{ text }}) as timestamp)
        {%- if date_order not in orders %}
        {#- Dates with dots are day first wherever they are written. #}
        when regexp_matches({{ text }}, '^\d\d?[-/{{ '.' if date_order == 'mixed' }}]\d\d?[-/.]')
            then {{ refuse_cell(
                text, place, 'could be day first or month first. Write dates as 2024-03-31.'
            ) }}
        {%- endif %}
        when regexp_matches({{ text }}, '^\d\d?-\d\d?-\d\d?\b') then null
        else list_transform([{{ parts }}], lambda part:
            case
                when regexp_matches(part.day, '^\d{4}')
                    then try_strptime(part.day, ['%Y-%m-%d', '%Y/%m/%d', '%Y.%m.%d', '%Y%m%d'])
                else try_strptime(part.day, {{ numeric + named }})
            end
            + case
                when part.clock = '' then interval 0 hours
                when part.half = '' then try_cast(part.clock as interval)
                else try_strptime(
                    part.clock || ' ' || part.half, ['%I:%M %p', '%I:%M:%S %p', '%I:%M:%S.%f %p']
                ) - timestamp '1900-01-01'
            end
            - coalesce(
                timestamp '1900-01-01' - cast(try_strptime(part.zone, '%z') as timestamp),
                interval 0 hours
            )
        )[1]
    end
{%- endmacro %}

{% macro time_pattern() -%}
    (?i)^(.+?)(?:[ T,:]+([012]?\d:[0-5]\d(?::[0-5]\d(?:\.\d+)?)?)\s*([ap]m)?\s*(?:z|utc|gmt)?([-+]\d\d(?::?\d\d)?)?)?$
{%- endmacro %}

{% macro has_time_zone(text) -%}
    {{ has_match(text, '(?i):\\d\\d(\\.\\d+)?\\s*([ap]m)?\\s*(z|utc|gmt|[-+]\\d)') }}
{%- endmacro %}

{#- By the clock of its own zone. A date alone is midnight too. -#}
{% macro is_midnight(text) -%}
    {{ has_match(
        text, '(?i)^[^:]*\\d[^:]*\\z|^[^:]*?(?:[ T,]|\\d{4}:)(0?0:00(:00(\\.0+)?)?(\\z|[^:.\\d])|12:00(:00(\\.0+)?)?\\s*am)'
    ) }}
{%- endmacro %}
