{#-
    MetaVision's orders. A row is often stored only when it ends, so it counts as known from its
    start. Whether it is a bolus comes from the order's kind, since its length lies in the future.
-#}
{% macro metavision_inputs(table) -%}
    select
        '{{ table }}' as source_table,
        {{ mimic_stay_column() }} as stay,
        itemid,
        starttime,
        endtime,
        starttime as known_at,
        rate,
        rateuom as rate_unit,
        amount,
        amountuom as amount_unit,
        totalamount as total_amount,
        totalamountuom as total_amount_unit,
        patientweight as weight,
        coalesce(ordercategorydescription in ('Bolus', 'Drug Push', 'Non Iv Meds'), false) as is_bolus,
        case
            when statusdescription = 'Rewritten' or cancelreason > 0 then 'order rewritten'
            when endtime < starttime then 'ends before it starts'
            when is_bolus and amount <= 0 then 'nothing given'
        end as rejection
    from {{ read_table(table, {
        mimic_stay_column(): 'bigint', 'itemid': 'int', 'starttime': 'timestamp', 'endtime': 'timestamp',
        'rate': 'double', 'rateuom': 'varchar', 'amount': 'double', 'amountuom': 'varchar',
        'totalamount': 'double', 'totalamountuom': 'varchar', 'patientweight': 'double',
        'ordercategorydescription': 'varchar', 'statusdescription': 'varchar', 'cancelreason': 'int',
    }, optional=['cancelreason']) }}
{%- endmacro %}

{#- Names the items of `inputs`, shaped as above, and gives each row its fate. -#}
{% macro mimic_infusions(inputs) -%}
select
    inputs.source_table,
    stays.stay_id,
    coalesce(dictionary.label, 'item ' || inputs.itemid) as item,
    {{ minutes_between('stays.admitted_at', 'inputs.starttime') }} as start_minute,
    {{ minutes_between('stays.admitted_at', 'inputs.endtime') }} as end_minute,
    {{ minutes_between('stays.admitted_at', 'inputs.known_at') }} as known_minute,
    inputs.rate,
    -- Without a unit the usual one would be assumed, and MIMIC's blanks are not that.
    coalesce(inputs.rate_unit, 'unknown') as rate_unit,
    inputs.amount,
    coalesce(inputs.amount_unit, 'unknown') as amount_unit,
    inputs.total_amount,
    inputs.total_amount_unit,
    inputs.weight,
    inputs.is_bolus,
    case
        when inputs.rejection is not null then inputs.rejection
        when stays.stay_id is null then 'no such stay'
        when start_minute is null then 'no time'
        when inputs.itemid is null then 'no item'
        else 'kept'
    end as fate
from {{ inputs }} as inputs
left join {{ mimic_stay_times() }} as stays on inputs.stay = stays.stay
left join (select * from {{ staged('dictionary') }} where source_table = 'd_items') as dictionary
    on inputs.itemid = dictionary.itemid
{%- endmacro %}
