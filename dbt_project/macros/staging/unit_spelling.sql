{#- A dose unit as `int_dose_units` spells it: "µg/kg/min" and "ugkgmin" are one. -#}
{% macro unit_spelling(unit) -%}
    translate(lower({{ unit }}), 'µμ/. ', 'uu')
{%- endmacro %}
