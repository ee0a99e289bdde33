{#- For a `time` column of the custom dataset. Times with and without a zone cannot be compared. -#}
{% macro minutes_since_admission(stays, time, place, may_be_a_date=false) -%}
    case
        when {{ time }} is not null and {{ time }}_is_zoned <> {{ stays }}.admitted_at_is_zoned
            {%- if may_be_a_date %} and not {{ time }}_is_midnight{% endif %}
            then {{ fail(quoted(
                place ~ ' and stays.admitted_at differ in whether they give a time zone. '
                ~ 'Give one in every time or in none.'
            )) }}
        else {{ minutes_between(stays ~ '.admitted_at', time) }}
    end
{%- endmacro %}
