with open_stays as (
    select stay_id from {{ ref('stays') }}
    where discharge_minute is null and not is_preselected
),

-- Without a discharge time, a reading in the window's last hour or later shows a stay going on.
still_charted as (
    select distinct observations.stay_id
    from {{ ref('observations') }} as observations
    inner join open_stays on observations.stay_id = open_stays.stay_id
    where observations.minute >= {{ window_end() - 60 }}
),

stays as (
    select
        stays.*,
        coalesce(stays.discharge_minute >= {{ window_end() }}, still_charted.stay_id is not null)
            as is_observed_to_window_end
    from {{ ref('stays') }} as stays
    left join still_charted on stays.stay_id = still_charted.stay_id
)

select
    stay_id,
    case
        {% for criterion in cohort_criteria() %}
            when {{ criterion.fails }} then '{{ criterion.reason }}'
        {% endfor %}
    end as reason
from stays
