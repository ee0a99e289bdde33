{#- Text as a SQL literal. -#}
{% macro quoted(text) -%}
    {%- if target.type == 'spark' -%}
        {#- Spark would fill in ${name}. -#}
        '{{ text | replace('\\', '\\\\') | replace("'", "\\'") | replace('${', '$\\{') }}'
    {%- else -%}
        '{{ text | replace("'", "''") }}'
    {%- endif -%}
{%- endmacro %}

{#- DuckDB reads every path as a pattern, so the wildcards in a real one are escaped. -#}
{% macro glob_pattern(path, wildcards='') -%}
    (regexp_replace({{ path }}, '([*?\[])', '[\1]', 'g') || '{{ wildcards }}')
{%- endmacro %}

{% macro raw_pattern(wildcards) -%}
    {{ glob_pattern(quoted(raw_folder()), wildcards) }}
{%- endmacro %}

{% macro raw_path(file) -%}
    {{ glob_pattern(quoted(raw_folder()) ~ ' || ' ~ quoted('/' ~ file)) }}
{%- endmacro %}
