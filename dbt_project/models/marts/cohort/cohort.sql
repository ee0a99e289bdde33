select
    stays.stay_id,
    stays.patient_id,
    stays.age,
    stays.sex,
    stays.icu_type,
    stays.died_in_hospital,
    stays.died_within_30_days,
    stays.days_to_death,
    stays.hospital_days
from {{ ref('stays') }} as stays
inner join {{ ref('eligibility') }} as eligibility on stays.stay_id = eligibility.stay_id
where eligibility.reason is null
