{#- The fates of the rows of every table but the inputs. -#}
{% macro mimic_row_counts() -%}
{%- set stays = staged('stays') -%}
with fates as (
    select 'icustays' as source_table, 'kept' as fate from {{ stays }}
    {%- for table, column, key in [
        ('patients', 'subject_id', 'patient_id'),
        ('admissions', 'hadm_id', 'admission_id'),
        ('services', 'hadm_id', 'admission_id'),
    ] %}

    union all

    select
        '{{ table }}',
        case when cast({{ column }} as varchar) in (select {{ key }} from {{ stays }}) then 'kept' else 'no ICU stay' end
    from {{ read_table(table, {column: 'bigint'}) }}
    {%- endfor %}

    union all

    select
        'diagnoses_icd',
        case
            when icd_code is null then 'no code'
            when admission_id in (select admission_id from {{ stays }}) then 'kept'
            else 'no ICU stay'
        end
    from {{ mimic_diagnosis_codes() }}
)

select source_table, cast(null as varchar) as variable, fate, count(*) as row_count
from fates
group by all
{%- for model in mimic_reading_models() %}

union all

select source_table, variable, fate, sum(row_count)
from {{ staged(model) }}
group by all
{%- endfor %}
{%- endmacro %}
