{% macro rounded(value, digits) -%}
    {{ adapter.dispatch('rounded', 'icurisk')(value, digits) }}
{%- endmacro %}

{% macro default__rounded(value, digits) -%} round({{ value }}, {{ digits }}) {%- endmacro %}

{#-
    DuckDB rounds a double's exact value and Spark its printed one, which differ beside a tie. Where
    scaling lands on a tie, Dekker's split of the double in two shows from which side it came.
-#}
{% macro spark__rounded(value, digits) -%}
    {%- set size, scale = 'abs(' ~ value ~ ')', '1e' ~ digits -%}
    {%- set scaled = '(' ~ size ~ ' * ' ~ scale ~ ')' -%}
    {%- set high = '(' ~ size ~ ' * 134217729 - (' ~ size ~ ' * 134217729 - ' ~ size ~ '))' -%}
    (signum({{ value }}) * case
        when abs({{ scaled }} - rint({{ scaled }})) <> 0.5 then rint({{ scaled }})
        when ({{ high }} * {{ scale }} - {{ scaled }}) + ({{ size }} - {{ high }}) * {{ scale }} < 0 then {{ scaled }} - 0.5
        else {{ scaled }} + 0.5
    end / {{ scale }})
{%- endmacro %}
