with record_rows as (
    select
        file,
        stay_id,
        parameter,
        parameter in ('recordid', 'age', 'gender', 'height', 'icutype') as is_descriptor,
        -- Hours and minutes since admission.
        {{ or_refuse(
            "case when contains(time, ':') then epoch(try_cast(time as interval)) / 60 end",
            'time', 'file', 'is not a time such as 07:45'
        ) }} as minute,
        {{ parse_number('value', 'decimal_mark', 'file') }} as number
    from {{ read_records() }}
),

parsed as (
    select
        'records' as source_table,
        parameter as item,
        stay_id,
        minute,
        minute as known_minute,
        number as value,
        case
            when is_descriptor then 'kept as a descriptor'
            when number = -1 then 'marked unknown'
            when minute > 2880 then 'after 48 hours'
        end as rejection,
        -- Descriptors can come anywhere in a record. The stays are made from them.
        case
            when is_descriptor
                then cast(json_array(file, stay_id, parameter, {{ finite('number') }}) as varchar)
        end as descriptor
    from record_rows
)

{{ judge_readings('parsed', ref('physionet2012_items'), keep=['descriptor']) }}
