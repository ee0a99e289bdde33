{% set patients %}
    (
        select *, cast(null as varchar) as year_group
        from {{ read_table('patients', {
            'subject_id': 'bigint', 'gender': 'varchar', 'dob': 'timestamp', 'dod': 'timestamp',
        }, optional=['dod']) }}
    )
{% endset %}

{#- Ages over 89 are masked as about 300. They become 91, as in MIMIC-IV. -#}
{% set age = "case when year(age(intime, dob)) > 200 then 91 else year(age(intime, dob)) end" %}

{{ mimic_stays(patients, age, race='ethnicity', follow_up_days=90) }}
