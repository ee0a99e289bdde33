-- The vital signs describe each event instead of being events.
select
    stay_id,
    cast(row_number() over (partition by stay_id order by minute, variable, value) as int) as position,
    cast(minute as double) as minute,
    cast(minute as double) as end_minute,
    variable as word,
    value as amount,
    cast(null as double) as total_amount,
    cast(null as double) as rate,
    true as is_bolus
from {{ ref('window_observations') }}
where
    minute >= 0
    and variable not in (
        'heart_rate', 'respiratory_rate', 'temperature', 'systolic_bp', 'mean_bp', 'diastolic_bp',
        'ni_systolic_bp', 'ni_mean_bp', 'ni_diastolic_bp'
    )
