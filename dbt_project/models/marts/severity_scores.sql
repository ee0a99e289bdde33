select
    stay_id,
    case when {{ window_hours() }} >= 24 then given_sofa end as sofa,
    cast(null as int) as oasis,
    case when {{ window_hours() }} >= 24 then given_saps end as saps
from {{ ref('stays') }}
