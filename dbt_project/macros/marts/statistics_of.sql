{#- The statistics that stay_summaries publishes for a variable or a derived series. -#}
{% macro statistics_of(row) %}
    {% set timing = ['count', 'late_count', 'first_hour', 'hours_since'] %}
    {% set level = ['first', 'last', 'min', 'max', 'mean', 'sd', 'change', 'trend', 'recent'] %}
    {% set frequent = [
        'early_mean', 'second_half_mean', 'second_half_min', 'second_half_max',
        'half_change', 'late_mean', 'late_min', 'late_max', 'final_mean'
    ] %}
    {% if row.kind == 'flag' %}
        {{ return(timing) }}
    {% elif row.sql %}
        {{ return(level if row.is_lab else level + frequent) }}
    {% elif row.is_lab %}
        {{ return(timing + level + ['baseline']) }}
    {% endif %}
    {% set totals = ['total', 'second_half_total', 'late_total'] if row.kind == 'amount' else [] %}
    {{ return(timing + level + frequent + totals) }}
{% endmacro %}
