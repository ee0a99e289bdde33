{#- The dataset's staging model of this name; no rows where the dataset has no such table. -#}
{% macro staged(name) %}
    {% set optional = optional_staging() %}
    {% if name in optional and dataset() not in optional[name].datasets %}
        {{ return(no_rows(optional[name].columns)) }}
    {% endif %}
    {{ return(ref('stg_' ~ dataset() ~ '__' ~ name)) }}
{% endmacro %}

{% macro optional_staging() %}
    {% set text = dbt.type_string() %}
    {{ return({
        'infusions': {
            'datasets': ['mimic3', 'mimic4', 'custom'],
            'columns': {
                'source_table': text, 'stay_id': text, 'item': text,
                'start_minute': 'double', 'end_minute': 'double', 'known_minute': 'double',
                'rate': 'double', 'rate_unit': text, 'amount': 'double', 'amount_unit': text,
                'total_amount': 'double', 'total_amount_unit': text,
                'weight': 'double', 'is_bolus': 'boolean', 'fate': text,
            },
        },
        'problems': {'datasets': ['custom'], 'columns': {'problem': text}},
        'diagnoses': {
            'datasets': ['mimic3', 'mimic4'],
            'columns': {'stay_id': text, 'icd_version': 'int', 'icd_code': text, 'position': 'int'},
        },
    }) }}
{% endmacro %}

{% macro no_rows(columns) -%}
    (select {% for name, type in columns.items() %}cast(null as {{ type }}) as {{ name }}{{ ', ' if not loop.last }}{% endfor %} where false)
{%- endmacro %}
