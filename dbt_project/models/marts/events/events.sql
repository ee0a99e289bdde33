with administrations as (
    select
        administrations.stay_id,
        administrations.minute,
        administrations.end_minute,
        administrations.item as word,
        {{ rounded('administrations.amount', 6) }} as amount,
        administrations.total_amount,
        {{ rounded('administrations.rate', 6) }} as rate,
        administrations.is_bolus
    from {{ ref('int_administrations') }} as administrations
    inner join {{ ref('cohort') }} as cohort on administrations.stay_id = cohort.stay_id
),

-- The vital signs describe each event instead of being events.
readings as (
    select
        stay_id,
        cast(minute as double) as minute,
        cast(minute as double) as end_minute,
        variable as word,
        value as amount,
        cast(null as double) as total_amount,
        cast(null as double) as rate,
        true as is_bolus
    from {{ ref('window_observations') }}
    where
        (select source_info.event_kind = 'readings' from {{ ref('source_info') }} as source_info)
        and minute >= 0
        and variable not in (
            'heart_rate', 'respiratory_rate', 'temperature', 'systolic_bp', 'mean_bp',
            'diastolic_bp', 'ni_systolic_bp', 'ni_mean_bp', 'ni_diastolic_bp'
        )
),

either as (
    select * from administrations
    union all
    select * from readings
)

select
    stay_id,
    cast(row_number() over (
        partition by stay_id
        order by
            minute asc, word asc, amount asc nulls last, end_minute asc, rate asc nulls last,
            total_amount asc nulls last, is_bolus asc
    ) as int) as position,
    minute,
    end_minute,
    word,
    amount,
    total_amount,
    rate,
    is_bolus
from either
