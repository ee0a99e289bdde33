{#- Marks the warehouse finished once every model has been built and has passed its tests. -#}
{% macro close_build(results) %}
    {% if not execute or flags.WHICH != 'build' or invocation_args_dict.get('empty') %}
        {{ return('') }}
    {% endif %}
    {% set passed = results | selectattr('status', 'in', ['success', 'pass', 'warn'])
        | map(attribute='node.unique_id') | list %}
    {% set nodes = build_nodes() %}
    {% if not nodes.sources | reject('in', passed) | list %}
        {% set seeds = graph.nodes['seed.icurisk.variables'].root_path ~ '/dbt_project/seeds' %}
        create or replace table {{ target.schema }}.seed_files as
        select parse_filename(filename) as file_name, content
        from read_text({{ glob_pattern(quoted(seeds), '/*.csv') }});

        update {{ target.schema }}.source_info set finished = true;
    {% endif %}
    {% if not nodes.marts | reject('in', passed) | list %}
        update {{ target.schema }}.build_info
        set finished = (select finished from {{ target.schema }}.source_info);
    {% endif %}
{% endmacro %}
