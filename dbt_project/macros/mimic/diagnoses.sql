{#- An admission's codes, for each of its ICU stays. New stays have none yet, so the table is optional. -#}
{% macro mimic_diagnoses() -%}
select stays.stay_id, codes.icd_version, codes.icd_code, codes.position
from {{ mimic_diagnosis_codes() }} as codes
inner join {{ staged('stays') }} as stays on codes.admission_id = stays.admission_id
where codes.icd_code is not null
{%- endmacro %}

{% macro mimic_diagnosis_codes() -%}
    {%- set code = 'icd9_code' if dataset() == 'mimic3' else 'icd_code' -%}
    {%- set columns = {'hadm_id': 'bigint', 'seq_num': 'int', code: 'varchar', 'icd_version': 'int'} -%}
    (
        select
            cast(hadm_id as varchar) as admission_id,
            {{ 9 if dataset() == 'mimic3' else 'icd_version' }} as icd_version,
            nullif(trim({{ code }}), '') as icd_code,
            seq_num as position
        from {{ read_table('diagnoses_icd', columns, optional=['icd_version'] if dataset() == 'mimic3' else [])
            if has_table('diagnoses_icd') else no_rows(columns) }}
    )
{%- endmacro %}
