{% set optional = {
    'patient_id': 'id', 'discharged_at': 'time', 'sex': 'text', 'icu_type': 'text',
    'died_in_hospital': 'yes_no', 'died_at': 'time', 'followed_until': 'time',
} %}
{% set columns = dict({'stay_id': 'id', 'admitted_at': 'time', 'age': 'number'}, **optional) %}
{% set file = quoted(find_table('stays') or 'stays') %}

select *
from {{ distinct_rows(read_table('stays', columns, optional)) }} as distinct_rows
qualify case
    when stay_id is null then {{ fail(file ~ " || ' has a row with no stay_id'") }}
    when admitted_at is null then {{ fail(file ~ " || ' has no admitted_at for stay ' || stay_id") }}
    when count(*) over (partition by stay_id) > 1
        then {{ fail(file ~ " || ' has stay ' || stay_id || ' twice, with different facts'") }}
    else true
end
