{#-
    One row per ICU stay. `patients` has subject_id, gender, dod and year_group, and whatever `age`
    reads. Deaths are recorded for `follow_up_days` after the hospital stay.
-#}
{% macro mimic_stays(patients, age, race, follow_up_days) -%}
with icustays as (
    select * from {{ read_table('icustays', {
        mimic_stay_column(): 'bigint', 'subject_id': 'bigint', 'hadm_id': 'bigint',
        'first_careunit': 'varchar', 'intime': 'timestamp', 'outtime': 'timestamp',
    }) }}
),

admissions as (
    select * from {{ read_table('admissions', {
        'hadm_id': 'bigint', 'admission_type': 'varchar', race: 'varchar', 'admittime': 'timestamp',
        'dischtime': 'timestamp', 'deathtime': 'timestamp', 'hospital_expire_flag': 'int',
    }, optional=['deathtime', 'hospital_expire_flag']) }}
),

surgical_services as (
    select hadm_id, min(transfertime) as began_at
    from {{ read_table('services', {
        'hadm_id': 'bigint', 'transfertime': 'timestamp', 'curr_service': 'varchar',
    }) }}
    where curr_service like '%SURG%' or curr_service = 'ORTHO'
    group by hadm_id
)

select
    cast({{ mimic_stay_column() }} as varchar) as stay_id,
    cast(icustays.subject_id as varchar) as patient_id,
    cast(icustays.hadm_id as varchar) as admission_id,
    admission_type,
    intime as admitted_at,
    outtime as discharged_at,
    admittime as hospital_admitted_at,
    dischtime as hospital_discharged_at,
    cast({{ age }} as double) as age,
    case gender when 'F' then 'female' when 'M' then 'male' end as sex,
    case
        when regexp_matches(first_careunit, '\bCCU\b') then 'coronary'
        when regexp_matches(first_careunit, '\b(CSRU|CVICU)\b') then 'cardiac_surgery'
        when regexp_matches(first_careunit, '\bMICU\b') then 'medical'
        when regexp_matches(first_careunit, '\bT?SICU\b') then 'surgical'
        else 'other'
    end as icu_type,
    {{ race }} as race,
    year_group,
    admission_type in ('ELECTIVE', 'SURGICAL SAME DAY ADMISSION')
    and coalesce(began_at < intime + interval 1 day, false) as elective_surgery,
    {{ minutes_between('intime', 'outtime') }} as discharge_minute,
    {{ minutes_between('intime', 'dischtime') }} as hospital_discharge_minute,
    {{ minutes_between('intime', 'deathtime') }} as death_minute,
    cast(cast(dod as date) - cast(intime as date) as int) as death_day,
    -- Files with no date of death at all have had their outcomes removed.
    case
        when count(dod) over () > 0 then hospital_discharge_minute + {{ follow_up_days }} * 1440
    end as follow_up_minute,
    hospital_expire_flag = 1 as died_in_hospital,
    false as is_preselected,
    cast(null as int) as given_sofa,
    cast(null as int) as given_saps
from icustays
left join admissions on icustays.hadm_id = admissions.hadm_id
left join {{ patients }} as patients on icustays.subject_id = patients.subject_id
left join surgical_services on icustays.hadm_id = surgical_services.hadm_id
{%- endmacro %}
