{#-
    Laboratory results, linked to stays by patient and time. A result can serve two stays, as the
    baseline of the second; it is counted once. Gases need an arterial specimen label, and are
    known only once that label is.
-#}
{% macro mimic_labevents(specimen_item) -%}
{%- set only_in_iv = {'storetime': 'timestamp', 'specimen_id': 'bigint', 'comments': 'varchar'} -%}
with spans as (
    select
        stay_id,
        cast(patient_id as bigint) as subject_id,
        admitted_at,
        admitted_at - interval 1 day as opens_at,
        -- First-day scores use a whole day's results, however short the stay.
        greatest(coalesce(discharged_at, hospital_discharged_at, 'infinity'), admitted_at + interval 1 day)
            as closes_at
    from {{ staged('stays') }}
),

stays as (
    select
        *,
        max(closes_at) over (
            partition by subject_id order by admitted_at, stay_id
            rows between unbounded preceding and 1 preceding
        ) as earlier_stays_close_at
    from spans
),

results as (
    select
        mapped.itemid,
        case when mapped.itemid is not null then raw.subject_id end as subject_id,
        raw.charttime,
        raw.storetime,
        raw.specimen_id,
        raw.itemid = {{ specimen_item }} and upper(raw.value) like 'ART%' as is_arterial,
        -- A result beyond the assay's range, such as "<0.01", is taken at that limit.
        coalesce(raw.valuenum, case when mapped.itemid is not null then try_cast(regexp_extract(
            coalesce(nullif(raw.value, '___'), raw.comments),
            '(?i)^\s*(?:[<>]=?|less than|greater than)\s*(\d*\.?\d+)(?:$|[^,\d])', 1
        ) as double) end) as value
    from {{ read_table('labevents', dict(
        subject_id='bigint', itemid='int', charttime='timestamp', value='varchar', valuenum='double',
        **only_in_iv
    ), optional=only_in_iv | list if dataset() == 'mimic3' else ['comments']) }} as raw
    left join {{ mimic_mapped_ids() }} as mapped on raw.itemid = mapped.itemid
),

-- Results outside every stay are blanked and merged, as unmapped chart rows are.
linked as materialized (
    select
        results.itemid,
        stays.stay_id,
        {{ minutes_between('stays.admitted_at', 'results.charttime') }} as minute,
        {{ minutes_between('stays.admitted_at', 'results.storetime') }} as known_minute,
        case when stays.stay_id is not null then coalesce(results.specimen_id, 0) end as specimen_id,
        case when stays.stay_id is not null then results.is_arterial end as is_arterial,
        case when stays.stay_id is not null then results.value end as value,
        count(*) filter (where not coalesce(results.charttime <= stays.earlier_stays_close_at, false))
            as row_count
    from results
    left join stays
        on results.subject_id = stays.subject_id
        and results.charttime between stays.opens_at and stays.closes_at
    group by all
),

-- The label stored first decides. Of two at once, the one that is not arterial does.
specimens as (
    select
        stay_id,
        minute,
        specimen_id,
        min((coalesce(known_minute, minute), coalesce(is_arterial, false)))[2] as is_arterial,
        min(known_minute) as known_minute
    from linked
    where itemid = {{ specimen_item }} and stay_id is not null
    group by all
),

gases as (
    select try_cast(item as int) as itemid
    from {{ mimic_items() }}
    where variable in ('pao2', 'paco2', 'ph', 'sao2')
),

parsed as (
    select
        'labevents' as source_table,
        cast(linked.itemid as varchar) as item,
        linked.stay_id,
        linked.minute,
        greatest(linked.known_minute, specimens.known_minute) as known_minute,
        linked.value,
        case
            when linked.stay_id is null then 'not during or just before an ICU stay'
            when linked.itemid = {{ specimen_item }} then 'used as a specimen label'
            when gases.itemid is not null and specimens.is_arterial is not true
                then 'not labelled arterial'
        end as rejection,
        linked.row_count
    from linked
    left join gases on linked.itemid = gases.itemid
    left join specimens
        on case when gases.itemid is not null then linked.stay_id end = specimens.stay_id
        and linked.minute = specimens.minute
        and linked.specimen_id = specimens.specimen_id
)

{{ judge_readings('parsed', mimic_items(), keep=['row_count']) }}
{%- endmacro %}
