{#- On Spark the warehouse is a folder with a folder of Parquet files for each table: no metastore. -#}
{% macro spark_folder(schema, name) %}
    {{ return(plain_path(setting('db', 'icurisk.spark')) ~ '/' ~ schema ~ '/' ~ name) }}
{% endmacro %}

{% macro spark_table(schema, name) %}
    {{ return('parquet.`' ~ spark_folder(schema, name) ~ '`') }}
{% endmacro %}

{% macro spark_write(schema, name, query) -%}
    insert overwrite directory {{ quoted(spark_folder(schema, name)) }} using parquet
{{ query }}
{%- endmacro %}

{#- Spark reads a path as a pattern when it reads, but not when it writes. -#}
{% macro plain_path(path) %}
    {% if modules.re.search('[][*?{}\\\\`,%#]', path | string) %}
        {{ stop('Spark cannot use ' ~ path ~ ': a path must not hold any of * ? [ ] { } \\ ` , % #') }}
    {% endif %}
    {{ return((path | string).rstrip('/')) }}
{% endmacro %}
