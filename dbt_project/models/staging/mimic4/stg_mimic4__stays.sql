{% set patients %}
    (
        select *, anchor_year_group as year_group
        from {{ read_table('patients', {
            'subject_id': 'bigint', 'gender': 'varchar', 'anchor_age': 'int', 'anchor_year': 'int',
            'anchor_year_group': 'varchar', 'dod': 'timestamp',
        }, optional=['dod']) }}
    )
{% endset %}

{% set age = 'anchor_age + year(intime) - anchor_year' %}

{{ mimic_stays(patients, age, race='race', follow_up_days=365) }}
