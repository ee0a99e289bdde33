with inputs as (
    {{ metavision_inputs('inputevents') }}
)

{{ mimic_infusions('inputs') }}
