{#- Stops the build while compiling. The prefix marks a message as meant for the user. -#}
{% macro stop(message) %}
    {{ exceptions.raise_compiler_error('icurisk: ' ~ message) }}
{% endmacro %}
