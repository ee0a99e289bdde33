{#- The statistics in int_hourly_statistics that are published, and the select list that unpacks them. -#}
{% macro summary_columns(series) %}
    {% set statistics, columns, first = [], [], first_index() %}
    {% for row in series %}
        {% for statistic in statistics_of(row) %}
            {% set name = row.variable ~ '__' ~ statistic %}
            {% if statistic == 'baseline' %}
                {% set sql = 'baselines.' ~ name %}
            {% else %}
                {% do statistics.append(statistic) if statistic not in statistics %}
                {% set cell = 'of_' ~ row.variable ~ '[' ~ (first + statistics.index(statistic)) ~ ']' %}
                {% set sql = 'coalesce(' ~ cell ~ ', 0)' if statistic.endswith('count') else cell %}
            {% endif %}
            {% do columns.append('cast(' ~ sql ~ ' as float) as ' ~ name) %}
        {% endfor %}
    {% endfor %}
    {{ return((statistics, columns)) }}
{% endmacro %}
