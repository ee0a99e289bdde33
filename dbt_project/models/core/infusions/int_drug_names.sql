{{ config(schema='staging') }}

-- Each label and pair of units that was charted, with its drug's name and usual units.

{% set label = 'lower(' ~ trimmed(without_matches('source_item', '[\\t\\n\\r\\p{Zs}]+', ' ')) ~ ')' %}

with charted as (
    select distinct
        item as source_item,
        coalesce(rate_unit, '') as source_rate_unit,
        coalesce(amount_unit, '') as source_amount_unit
    from {{ staged('infusions') }} as infusions
    where fate = 'kept'
),

bracketed as (
    select
        *,
        {{ label }} as label,
        -- Some sources put the rate's unit in the label, as in "Heparin (units/hr)".
        case
            when source_rate_unit = ''
                then regexp_extract({{ label }}, {{ quoted('[(]([^()]*/[^()]*|unknown|)[)]\\z') }}, 0)
            else ''
        end as brackets
    from charted
),

labelled as (
    select
        source_item,
        source_rate_unit,
        source_amount_unit,
        {{ trimmed('substr(label, 1, length(label) - length(brackets))') }} as label,
        case
            when brackets = '' then nullif(source_rate_unit, '')
            else coalesce(nullif(translate(brackets, '()', ''), ''), 'unknown')
        end as rate_unit,
        coalesce(nullif(source_amount_unit, ''), case when brackets <> '' then 'unknown' end)
            as amount_unit
    from bracketed
),

-- The longest name that begins the label as whole words gives the drug.
matches as (
    select
        labels.label,
        drugs.drug,
        drugs.rate_unit,
        drugs.amount_unit
    from (select distinct label from labelled) as labels
    inner join {{ ref('drugs') }} as drugs
        on
            left(labels.label, length(drugs.name)) = lower(drugs.name)
            and regexp_extract(substr(labels.label, length(drugs.name) + 1), '^[a-z0-9]', 0) = ''
    qualify row_number() over (
        partition by labels.label order by length(drugs.name) desc, drugs.drug asc
    ) = 1
)

select
    labelled.source_item,
    labelled.source_rate_unit,
    labelled.source_amount_unit,
    coalesce(matches.drug, labelled.label) as item,
    coalesce(labelled.rate_unit, matches.rate_unit) as rate_unit,
    coalesce(labelled.amount_unit, matches.amount_unit) as amount_unit,
    matches.rate_unit as usual_rate_unit,
    matches.amount_unit as usual_amount_unit
from labelled
left join matches on labelled.label = matches.label
