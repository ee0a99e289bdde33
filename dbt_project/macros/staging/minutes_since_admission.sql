{#- For a `time` column of the custom dataset. Times with and without a zone cannot be compared. -#}
{% macro minutes_since_admission(stays, time, place) -%}
    case
        when {{ time }} is not null and {{ time }}_is_zoned <> {{ stays }}.admitted_at_is_zoned
            then {{ fail(quoted(
                place ~ ' and stays.admitted_at differ in whether they give a time zone. '
                ~ 'Give one in every time or in none; for a date, write 2024-03-31 00:00+01:00.'
            )) }}
        else {{ minutes_between(stays ~ '.admitted_at', time) }}
    end
{%- endmacro %}
