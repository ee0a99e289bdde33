{#-
    Readings made of parts charted at one time: the GCS, urine during bladder irrigation, and one
    `ventilated` for the many settings of a ventilator check. A total needs all its parts and is
    known when the last is. Each part counts as first stored, so that a later correction cannot
    reach back into a window.
-#}
{% macro mimic_totals() -%}
{%- set totals = [
    ('gcs', 'chartevents', ['gcs_eye', 'gcs_motor', 'gcs_verbal'],
        'gcs_eye + gcs_motor + greatest(gcs_verbal, 1)'),
    ('urine', 'outputs_and_procedures', ['irrigant_in', 'irrigant_out'],
        'greatest(irrigant_out - irrigant_in, 0)'),
    ('ventilated', 'chartevents', ['ventilator_setting'], 'ventilator_setting'),
] -%}
with totals as (
    {%- for variable, model, parts, formula in totals %}
    select stay_id, '{{ variable }}' as variable, minute, known_minute, {{ formula }} as value
    from (
        select
            stay_id,
            minute,
            {%- for part in parts %}
            -- The value only breaks ties in the storing time.
            arg_min(value, known_minute + value / 1e6) filter (where variable = '{{ part }}') as {{ part }},
            {%- endfor %}
            greatest(
                {%- for part in parts %}
                min(known_minute) filter (where variable = '{{ part }}'){{ ',' if not loop.last }}
                {%- endfor %}
            ) as known_minute
        from {{ staged(model) }}
        where fate = 'kept' and variable in ('{{ parts | join("', '") }}')
        group by stay_id, minute
    )
    where {{ parts | join(' + ') }} is not null
    {{ 'union all' if not loop.last }}
    {%- endfor %}
)

select totals.*
from totals
inner join {{ ref('variables') }} as variables on totals.variable = variables.variable
where totals.value between variables.minimum and variables.maximum
{%- endmacro %}
