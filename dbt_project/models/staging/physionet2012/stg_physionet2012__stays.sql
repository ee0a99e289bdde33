with descriptors as (
    select
        json_extract_string(descriptor, 0) as file,
        json_extract_string(descriptor, 1) as stay_id,
        json_extract_string(descriptor, 2) as name,
        nullif(cast(json_extract_string(descriptor, 3) as double), -1) as value
    from {{ ref('stg_physionet2012__readings') }}
    where fate = 'kept as a descriptor'
),

records as (
    select
        stay_id,
        {% for name in ['age', 'gender', 'icutype'] %}
            max(value) filter (where name = '{{ name }}') as {{ name }},
        {% endfor %}
        count(distinct file) as files
    from descriptors
    where name <> 'height'
    group by stay_id
    having case
        when files > 1
            then {{ fail("'record ' || stay_id || ' is in both ' || min(file) || ' and ' || max(file)") }}
        when count(distinct concat(name, value)) > count(distinct name)
            then {{ fail("min(file) || ' gives a descriptor twice, with different values'") }}
        else true
    end
),

outcomes as (
    select distinct * from {{ ref('stg_physionet2012__outcomes') }}
)

select
    records.stay_id,
    -- Records name no patient, so each counts as one.
    records.stay_id as patient_id,
    cast(null as varchar) as admission_id,
    cast(null as varchar) as admission_type,
    cast(null as timestamp) as admitted_at,
    cast(null as timestamp) as discharged_at,
    cast(null as timestamp) as hospital_admitted_at,
    cast(null as timestamp) as hospital_discharged_at,
    records.age,
    case records.gender when 0 then 'female' when 1 then 'male' end as sex,
    case records.icutype
        when 1 then 'coronary'
        when 2 then 'cardiac_surgery'
        when 3 then 'medical'
        when 4 then 'surgical'
        else 'other'
    end as icu_type,
    cast(null as boolean) as elective_surgery,
    cast(null as varchar) as race,
    cast(null as varchar) as year_group,
    cast(null as double) as discharge_minute,
    outcomes.hospital_days * 1440 as hospital_discharge_minute,
    cast(null as double) as death_minute,
    cast(outcomes.survival_days as int) as death_day,
    -- Survival counts deaths long after discharge, so no record of one means alive at 30 days.
    cast(case when outcomes.is_followed_up then 30 * 1440 end as double) as follow_up_minute,
    outcomes.died_in_hospital,
    true as is_preselected,
    cast(outcomes.sofa as int) as given_sofa,
    cast(outcomes.saps as int) as given_saps
from records
left join outcomes on records.stay_id = outcomes.stay_id
qualify case
    when count(*) over (partition by records.stay_id) > 1
        then {{ fail("'the outcome files give record ' || records.stay_id || ' twice, with different facts'") }}
    else true
end
