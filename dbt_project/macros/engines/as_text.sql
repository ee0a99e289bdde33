{#- A cell of the SQL type `stored_as` as text. -#}
{% macro as_text(cell, stored_as, place) -%}
    {{ adapter.dispatch('as_text', 'icurisk')(cell, stored_as, place) }}
{%- endmacro %}

{% macro default__as_text(cell, stored_as, place) -%} cast({{ cell }} as varchar) {%- endmacro %}

{#- Spark would print the id 30000001 as 3.0000001E7. -#}
{% macro spark__as_text(cell, stored_as, place) -%}
    {%- set text = 'cast(' ~ cell ~ ' as string)' -%}
    {%- if stored_as in ['float', 'double'] -%}
        case
            when abs({{ cell }}) < {{ '1e7' if stored_as == 'float' else '1e15' }} and {{ cell }} = floor({{ cell }})
                then cast(floor({{ cell }}) as string) || '.0'
            when contains({{ text }}, 'E') then {{ refuse_cell(text, place, 'must be stored as text or an integer') }}
            else lower({{ text }})
        end
    {%- else -%}
        {{ text }}
    {%- endif -%}
{%- endmacro %}
