{% set file = find_table('stays') %}
{% set neither = '|[?uoxd]|(un|non|not|trans|other|diverse|inter|indeterm|declin|refus|prefer|missing).*' %}

with icu_types as (
    select
        {{ spelling('name') }} as name,
        min(icu_type) as icu_type
    from {{ ref('custom_icu_types') }}
    group by 1
),

timed as (
    select
        stays.*,
        {% for time in ['discharged_at', 'died_at', 'followed_until'] %}
            {{ minutes_since_admission('stays', time, file ~ ', column ' ~ time) }} as {{ time }}_minute,
        {% endfor %}
        stays.died_at_is_midnight as is_death_dated_only,
        {{ spelling('stays.sex') }} as sex_spelling
    from {{ ref('stg_custom__stay_rows') }} as stays
)

select
    timed.stay_id,
    -- A stay with no patient is its own, under an id that no real patient can share.
    coalesce(timed.patient_id, 'stay ' || timed.stay_id) as patient_id,
    cast(null as string) as admission_id,
    cast(null as string) as admission_type,
    timed.admitted_at,
    timed.discharged_at,
    cast(null as timestamp) as hospital_admitted_at,
    cast(null as timestamp) as hospital_discharged_at,
    case when timed.age between 0 and 125 then timed.age end as age,
    case
        when timed.sex_spelling in ('f', 'female', 'w', 'woman') then 'female'
        when timed.sex_spelling in ('m', 'male', 'man') then 'male'
        when timed.sex is null or {{ full_match('timed.sex_spelling', neither) }} then null
        -- Beside another language's word, even M may not mean male.
        else {{ refuse_cell('timed.sex', quoted(file ~ ', column sex'), 'is not female, male, other or unknown') }}
    end as sex,
    coalesce(icu_types.icu_type, 'other') as icu_type,
    cast(null as string) as race,
    cast(null as string) as year_group,
    timed.discharged_at_minute as discharge_minute,
    cast(null as double) as hospital_discharge_minute,
    case when not timed.is_death_dated_only then timed.died_at_minute end as death_minute,
    case
        when timed.is_death_dated_only then cast(ceil(timed.died_at_minute / 1440) as int)
    end as death_day,
    timed.followed_until_minute as follow_up_minute,
    timed.died_in_hospital,
    cast(null as boolean) as elective_surgery,
    false as is_preselected,
    cast(null as int) as given_sofa,
    cast(null as int) as given_saps
from timed
left join icu_types on {{ spelling('timed.icu_type') }} = icu_types.name
