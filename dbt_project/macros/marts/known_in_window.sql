{#- The one cut at the window's end: a reading counts only if it was stored by then. -#}
{% macro known_in_window(readings) -%}
    {{ readings }}.known_minute <= {{ window_end() }}
{%- endmacro %}
