{#- Every PhysioNet 2012 outcome file as one table. A set's folder has its file beside it. -#}
{% macro read_outcome_files() %}
    {% set columns = {
        'recordid': 'id', 'saps_i': 'number', 'sofa': 'number', 'length_of_stay': 'number',
        'survival': 'number', 'in_hospital_death': 'yes_no',
    } %}
    {% if not execute %}
        {{ return('outcome_files') }}
    {% endif %}
    {% set beside %}
        select '../' || parse_filename(file)
        from glob({{ raw_pattern('/../*') }})
        where lower(parse_filename(file)) = 'outcomes-'
                || regexp_extract(lower({{ quoted(raw_folder()) }}), 'set-(\w+)/*$', 1) || '.txt'
    {% endset %}
    {% set tables = [no_rows({
        'recordid': 'varchar', 'saps_i': 'double', 'sofa': 'double', 'length_of_stay': 'double',
        'survival': 'double', 'in_hospital_death': 'boolean',
    })] %}
    {% for file in find_files('outcomes.*\\.(txt|csv)') or probe(beside) %}
        {% do tables.append(read_file(file, columns, ['saps_i', 'sofa', 'length_of_stay', 'survival'])) %}
    {% endfor %}
    {{ return('(' ~ tables | join(' union all by name ') ~ ')') }}
{% endmacro %}
