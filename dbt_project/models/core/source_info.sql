{% set has_infusions = has_table('infusions') if dataset() == 'custom' else dataset() != 'physionet2012' %}

select
    '{{ dataset() }}' as dataset,
    '{{ "infusions" if has_infusions else "readings" }}' as event_kind,
    {{ find_files('synthetic\\.md') | length > 0 }} as synthetic,
    cast({{ 48 if dataset() == 'physionet2012' else 'null' }} as int) as max_hours,
    {{ quoted(setting('stamp', '')) }} as stamp,
    -- Set by close_build, after the tests.
    false as finished
from {{ ref('stays') }}
having case when count(*) = 0 then {{ fail("'the raw files hold no stays'") }} else true end
