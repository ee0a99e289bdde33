{{ config(schema='staging') }}

-- The rows of `infusions` that are known by the window's end, with nothing of what came after it.
-- Values in another unit than the item's usual one are left blank.

with known as (
    select * from {{ ref('infusions') }} as infusions
    where {{ known_in_window('infusions') }}
),

cut as (
    select
        *,
        greatest(start_minute, 0) as minute,
        case when end_minute > {{ window_end() }} then {{ window_end() }} else end_minute end
            as cut_minute
    from known
    where coalesce(end_minute, start_minute) >= 0
)

select
    stay_id,
    item,
    minute,
    cut_minute as end_minute,
    is_bolus,
    rate as charted_rate,
    case when has_usual_rate_unit then rate end as rate,
    amount_per_minute,
    case
        -- The charted amount covers the whole order, so it says how long that was to run.
        when end_minute > {{ window_end() }} or not has_usual_amount_unit
            then amount_per_minute * (cut_minute - minute)
        when start_minute < 0 then amount * end_minute / (end_minute - start_minute)
        else amount
    end as amount,
    case when lower(coalesce(total_amount_unit, 'ml')) = 'ml' then total_amount end as total_amount
from cut
