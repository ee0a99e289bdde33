{#-
    How a file writes numbers and dates, judged by the cells that can be read only one way.
    `decimal_mark` and `date_order` are 'unknown' if there are none, 'mixed' if they disagree.
    Semicolons go with decimal commas, so there even 1.250 needs a cell that shows the mark.
-#}
{% macro cell_style(file, scan, columns, optional) %}
    {% set clues = [] %}
    {% for name, type in columns.items() if scan.types.get(name) == 'varchar' %}
        {% if type in ['number', 'reading'] %}
            {% do clues.append(decimal_mark_clue(plainly_typed(name))) %}
        {% elif type == 'time' %}
            {% do clues.append(date_order_clue(name)) %}
            {% if name not in optional %}
                {% do clues.append("'" ~ name ~ " has a time: ' || contains(" ~ name ~ ", ':')") %}
            {% endif %}
        {% endif %}
    {% endfor %}
    {% set found = [] %}
    {% if clues %}
        {% set query %}
            select value from {{ distinct_values(clues, scan.query) }} where value is not null order by value
        {% endset %}
        {% set found = probe(query) %}
    {% endif %}
    {% for name, type in columns.items() if type == 'time' and name not in optional %}
        {% set clue = name ~ ' has a time: ' %}
        {% if scan.types[name] == 'date' or (clue ~ 'false' in found and clue ~ 'true' not in found) %}
            {{ stop(file ~ ', column ' ~ name ~ ' has no times of day. Write times as 2024-03-31 14:05.') }}
        {% endif %}
    {% endfor %}
    {% set decimal_mark = only_clue(found, ['point', 'comma']) %}
    {{ return({
        'file': file,
        'decimal_mark': 'mixed' if decimal_mark == 'unknown' and scan.get('delimiter') == ';' else decimal_mark,
        'date_order': only_clue(found, ['day first', 'month first']),
    }) }}
{% endmacro %}

{% macro only_clue(found, options) %}
    {% set seen = options | select('in', found) | list %}
    {{ return('unknown' if not seen else seen[0] if seen | length == 1 else 'mixed') }}
{% endmacro %}

{% macro decimal_mark_clue(cell) -%}
    case
        when not contains({{ cell }}, '.') and not contains({{ cell }}, ',') then null
        when {{ full_match(cell, could_be_thousands()) }} then null
        when {{ full_match(cell, '[-+]?[\\d,]*\\.\\d+') }} then 'point'
        when {{ full_match(cell, '[-+]?[\\d.]*,\\d+') }} then 'comma'
    end
{%- endmacro %}

{% macro date_order_clue(cell) -%}
    case
        when {{ cell }} like '____-__-%' then null
        when {{ has_match(cell, '^(1[3-9]|[23]\\d)[-/.]\\d\\d?[-/.]') }} then 'day first'
        when {{ has_match(cell, '^\\d\\d?[-/.](1[3-9]|[23]\\d)[-/.]') }} then 'month first'
    end
{%- endmacro %}
