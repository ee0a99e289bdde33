{#- The inclusion criteria in order: what each asks, whom it removes and what they are told. -#}
{% macro cohort_criteria() %}
    {% set hours = window_hours() %}
    {#- PhysioNet 2012's publishers chose its adults, and the youngest are 15. -#}
    {% set youngest_preselected = min_age() if min_age() > 18 else [min_age(), 15] | min %}
    {% set criteria = [
        {
            'criterion': 'age is known',
            'reason': 'age is unknown',
            'fails': 'age is null and not is_preselected',
        },
        {
            'criterion': 'aged ' ~ min_age() ~ ' or over',
            'reason': 'younger than ' ~ min_age(),
            'fails': 'age < case when is_preselected then ' ~ youngest_preselected
                ~ ' else ' ~ min_age() ~ ' end',
        },
        {
            'criterion': 'in the ICU at ' ~ hours ~ ' hours',
            'reason': 'not observed in the ICU to the end of the ' ~ hours ~ '-hour window',
            'fails': 'not is_preselected and not is_observed_to_window_end',
        },
        {
            'criterion': 'alive at ' ~ hours ~ ' hours',
            'reason': 'died within the ' ~ hours ~ '-hour window',
            'fails': 'not is_preselected and death_minute <= ' ~ window_end(),
        },
    ] %}
    {% set first_stay = {
        'criterion': 'first ICU stay of the patient',
        'reason': 'not the first ICU stay of the patient',
        'fails': 'stay_number > 1',
    } %}
    {{ return(criteria + [first_stay] if first_stay_only() else criteria) }}
{% endmacro %}
