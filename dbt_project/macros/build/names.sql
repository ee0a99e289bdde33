{#- Relations leave out the database, so that views survive when the file is renamed. -#}
{% macro ref(name) %}
    {% set relation = builtins.ref(name) %}
    {% if target.type == 'spark' %}
        {{ return(spark_table(relation.schema, relation.identifier)) }}
    {% endif %}
    {{ return(relation.include(database=false)) }}
{% endmacro %}

{% macro generate_schema_name(custom_schema_name, node) -%}
    {{ custom_schema_name or target.schema }}
{%- endmacro %}
