{#- Joins a table of the custom dataset to its stay, as `stays`. -#}
{% macro join_custom_stay(rows) -%}
    left join {{ ref('stg_custom__stay_rows') }} as stays on {{ rows }}.stay_id = stays.stay_id
    left join (
        select {{ without_matches('stay_id', '^0+') }} as unpadded, min(stay_id) as stay_id
        from {{ ref('stg_custom__stay_rows') }}
        group by 1
    ) as lookalikes
        on case when stays.stay_id is null then {{ without_matches(rows ~ '.stay_id', '^0+') }} end
        = lookalikes.unpadded
{%- endmacro %}

{#- The joined stay's id. A spreadsheet drops leading zeros, which would part a stay from its rows. -#}
{% macro custom_stay_id(rows, file) -%}
    case
        when lookalikes.stay_id is null then stays.stay_id
        else {{ fail(
            quoted(file ~ ' has the stay ') ~ " || " ~ rows ~ ".stay_id || ', but the stays have ' || lookalikes.stay_id"
            ~ " || '. Write ids with the same leading zeros everywhere.'"
        ) }}
    end
{%- endmacro %}
