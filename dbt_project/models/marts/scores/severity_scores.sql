-- A component with no data adds nothing. Stays whose publisher gives a SOFA keep that one, and
-- have no components, since ours would not add up to it.

{% set components = {
    'sofa': ['respiration', 'coagulation', 'liver', 'cardiovascular', 'cns', 'renal'],
    'oasis': [
        'age', 'preiculos', 'gcs', 'heartrate', 'meanbp', 'resprate', 'temp', 'urineoutput',
        'mechvent', 'electivesurgery',
    ],
} %}

with totals as (
    select
        {% for score, names in components.items() %}
            {{ sum_over('coalesce(' ~ score ~ '_%s, 0)', names) }} as {{ score }},
            {{ sum_over('cast(' ~ score ~ '_%s is null as int)', names) }} as {{ score }}_missing,
        {% endfor %}
        *
    from {{ ref('int_score_components') }}
)

select
    stays.stay_id,
    case
        when {{ window_hours() }} < 24 then null
        when stays.is_preselected then stays.given_sofa
        when totals.sofa_missing < {{ components.sofa | length }} then totals.sofa
    end as sofa,
    totals.oasis,
    case when {{ window_hours() }} >= 24 then stays.given_saps end as saps,
    {% for name in components.sofa + ['missing'] %}
        case when not stays.is_preselected then totals.sofa_{{ name }} end as sofa_{{ name }},
    {% endfor %}
    {% for name in components.oasis %}
        totals.oasis_{{ name }},
    {% endfor %}
    totals.oasis_missing
from {{ ref('stays') }} as stays
left join totals on stays.stay_id = totals.stay_id
