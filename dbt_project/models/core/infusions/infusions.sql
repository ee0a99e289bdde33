{{ config(materialized='view') }}

with weighed as (
    select
        staged_infusions.*,
        -- A weight that was stored later could lie beyond the window.
        case
            when staged_infusions.weight > 0 then staged_infusions.weight
            when weights.known_minute <= staged_infusions.known_minute then weights.weight
        end as kg
    from {{ staged('infusions') }} as staged_infusions
    left join {{ ref('int_first_weights') }} as weights on staged_infusions.stay_id = weights.stay_id
    where staged_infusions.fate = 'kept'
),

converted as (
    select
        weighed.stay_id,
        conversions.item,
        conversions.source_item,
        weighed.start_minute,
        case when weighed.is_bolus then weighed.start_minute else weighed.end_minute end
            as end_minute,
        weighed.known_minute,
        weighed.is_bolus,
        weighed.total_amount,
        weighed.total_amount_unit,
        weighed.rate,
        conversions.rate_unit,
        conversions.usual_rate_unit,
        weighed.rate * conversions.rate_factor * case conversions.rate_weight_power
            when 0 then 1 when 1 then weighed.kg else 1 / weighed.kg
        end as usual_rate,
        case when weighed.amount >= 0 then weighed.amount end as amount,
        conversions.amount_unit,
        conversions.usual_amount_unit,
        conversions.amount_factor,
        weighed.rate * conversions.per_minute_factor
        * case conversions.per_minute_weight_power when 0 then 1 else weighed.kg end
            as amount_per_minute
    from weighed
    inner join {{ ref('int_dose_conversions') }} as conversions
        on
            weighed.item = conversions.source_item
            and coalesce(weighed.rate_unit, '') = conversions.source_rate_unit
            and coalesce(weighed.amount_unit, '') = conversions.source_amount_unit
)

select
    stay_id,
    item,
    source_item,
    start_minute,
    end_minute,
    known_minute,
    is_bolus,
    coalesce(usual_rate, rate) as rate,
    case
        when usual_rate is not null then usual_rate_unit
        when rate is not null then rate_unit
    end as rate_unit,
    usual_rate is not null as has_usual_rate_unit,
    amount * coalesce(amount_factor, 1) as amount,
    case
        when amount * amount_factor is not null then usual_amount_unit
        when amount is not null then amount_unit
    end as amount_unit,
    amount * amount_factor is not null as has_usual_amount_unit,
    amount_per_minute,
    total_amount,
    total_amount_unit
from converted
