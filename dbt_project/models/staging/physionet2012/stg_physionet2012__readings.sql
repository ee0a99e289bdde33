{% set descriptors = "('recordid', 'age', 'gender', 'height', 'icutype')" %}

with record_rows as (
    select
        file,
        stay_id,
        parameter,
        -- Hours and minutes since admission. A spreadsheet adds seconds.
        {{ or_refuse(
            "try_cast(split_part(time, ':', 1) as int) * 60 + try_cast(split_part(time, ':', 2) as utinyint)",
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
            when parameter in {{ descriptors }} then 'kept as a descriptor'
            when number = -1 then 'marked unknown'
            when minute > 2880 then 'after 48 hours'
        end as rejection,
        -- Descriptors can come anywhere in a record. The stays are made from them.
        case
            when parameter in {{ descriptors }}
                then { 'file': file, 'stay_id': stay_id, 'name': parameter, 'value': nullif(number, -1) }
        end as descriptor
    from record_rows
)

{{ judge_readings('parsed', ref('physionet2012_items'), keep=['descriptor']) }}
