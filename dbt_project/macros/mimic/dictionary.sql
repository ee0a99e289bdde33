{% macro mimic_dictionary() -%}
{%- for table in ['d_items', 'd_labitems'] %}
select '{{ table }}' as source_table, itemid, label
from {{ read_table(table, {'itemid': 'int', 'label': 'varchar'}) }}
{{ 'union all' if not loop.last }}
{%- endfor %}
{%- endmacro %}

{#-
    The seed's ids mean what the seed says. Lab ids moved in MIMIC-IV 3.0, so another label there
    stops the build. Bedside items keep their ids and are only renamed, so those are just listed.
-#}
{% test labels_match_seed(model) %}
select items.item
from {{ mimic_items() }} as items
inner join {{ model }} as dictionary on {{ mimic_item_id('items.item') }} = dictionary.itemid
where case
    when coalesce(lower(trim(items.label)) = lower(trim(dictionary.label)), true) then false
    when dictionary.source_table = 'd_items' then true
    else {{ fail(
        "'lab item ' || items.item || ' is \"' || dictionary.label || '\" in d_labitems but \"' || items.label"
        ~ " || '\" in the item seed. Use MIMIC-III 1.4 or MIMIC-IV 2.2 or 3.1, or correct the seed.'"
    ) }}
end
{% endtest %}
