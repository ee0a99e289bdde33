{#- Every row meets the condition. NULL does not. -#}
{% test every_row(model, condition) %}
select 1 as failure
from {{ model }}
where not coalesce({{ condition }}, false)
{% endtest %}
