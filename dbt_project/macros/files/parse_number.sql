{#- A number from text, or NULL. `decimal_mark` is SQL for the file's, as `cell_style` names it. -#}
{% macro parse_number(text, decimal_mark, place) -%}
    {%- set with_point -%}
        case
            when {{ decimal_mark }} in ('point', 'unknown') and not contains({{ text }}, ',')
                then {{ text }}
            when {{ full_match(text, could_be_thousands()) }}
                then case {{ decimal_mark }}
                    when 'point' then replace({{ text }}, ',', '')
                    when 'comma' then translate({{ text }}, ',.', '.')
                    else {{ refuse_cell(
                        text, place,
                        'could be a decimal or thousands. Save the file with commas between cells, '
                        ~ 'decimal points and no thousands separators.'
                    ) }}
                end
            when {{ full_match(text, '[-+]?\\d{1,3}(\\.\\d{3})+,\\d+|[-+]?\\d{1,3}(\\.\\d{3}){2,}') }}
                then translate({{ text }}, ',.', '.')
            when {{ full_match(text, '[-+]?\\d{1,3}(,\\d{3})+(\\.\\d+)?') }} and {{ text }} not like '0%'
                then replace({{ text }}, ',', '')
            else replace({{ text }}, ',', '.')
        end
    {%- endset -%}
    {{ as_double(with_point) }}
{%- endmacro %}

{#- 1 250 and 1'250 are 1250, and a typeset minus is a minus. -#}
{% macro plainly_typed(text) -%}
    case
        when length({{ text }}) > 4
            and {{ full_match(text, "[-+]?\\d{1,3}([ \\x{a0}\\x{202f}'’]\\d{3})+([.,]\\d+)?") }}
            then {{ without_matches(text, '[^-\\d.,]') }}
        when {{ text }} like '−%' then replace({{ text }}, '−', '-')
        else {{ text }}
    end
{%- endmacro %}

{% macro could_be_thousands() -%} [-+]?[1-9]\d{0,2}[.,]\d{3} {%- endmacro %}

{% macro finite(number) -%}
    {{ adapter.dispatch('finite', 'icurisk')(number) }}
{%- endmacro %}

{% macro default__finite(number) -%}
    case when isfinite({{ number }}) then {{ number }} end
{%- endmacro %}

{% macro spark__finite(number) -%}
    case when abs({{ number }}) < double('inf') then {{ number }} end
{%- endmacro %}
