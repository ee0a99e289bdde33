{#- The seed's rows that are features, in name order. -#}
{% macro feature_variables() %}
    {% set variables = ref('variables') %}
    {% if not execute %}
        {{ return([
            {'variable': 'heart_rate', 'kind': 'level', 'is_lab': false, 'log_scale': false},
            {'variable': 'lactate', 'kind': 'level', 'is_lab': true, 'log_scale': true},
        ]) }}
    {% endif %}
    {% set rows = [] %}
    {% for row in run_query('select * from ' ~ variables ~ ' where is_feature order by variable') %}
        {% do rows.append(row.dict()) %}
    {% endfor %}
    {{ return(rows) }}
{% endmacro %}
