select
    observations.stay_id,
    observations.variable,
    observations.minute,
    observations.value
from {{ ref('observations') }} as observations
inner join {{ ref('cohort') }} as cohort on observations.stay_id = cohort.stay_id
inner join {{ ref('variables') }} as variables on observations.variable = variables.variable
where
    {{ known_in_window('observations') }}
    and variables.is_feature
    and (observations.minute >= 0 or variables.is_lab)
