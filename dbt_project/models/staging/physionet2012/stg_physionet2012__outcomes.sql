-- -1 means unknown, and for Survival that no death is recorded.
select
    recordid as stay_id,
    nullif(saps_i, -1) as saps,
    nullif(sofa, -1) as sofa,
    nullif(length_of_stay, -1) as hospital_days,
    nullif(survival, -1) as survival_days,
    survival is not null as is_followed_up,
    in_hospital_death as died_in_hospital
from {{ read_outcome_files() }}
