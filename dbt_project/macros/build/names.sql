{#- Relations leave out the database, so that views survive when the file is renamed. -#}
{% macro ref(name) %}
    {{ return(builtins.ref(name).include(database=false)) }}
{% endmacro %}

{% macro generate_schema_name(custom_schema_name, node) -%}
    {{ custom_schema_name or target.schema }}
{%- endmacro %}
