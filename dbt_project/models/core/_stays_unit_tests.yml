unit_tests:
  - name: death_records_follow_one_rule
    model: stays
    config:
      enabled: "{{ var('dataset', 'physionet2012') == 'physionet2012' }}"
    given:
      - input: ref('stg_physionet2012__stays')
        format: csv
        rows: |
          stay_id,is_preselected,died_in_hospital,death_minute,death_day,hospital_discharge_minute,follow_up_minute
          survivor,false,false,,,9000,90000
          no follow-up,false,false,,,9000,
          long admission,false,false,,,50000,
          timed death,false,true,5000,,5000,
          flag without time,false,true,,,7200,
          time without flag,false,,5000,,6000,
          contradiction,false,false,5000,,6000,90000
          died on the day of discharge,false,false,,5,7500,
          died on day 30,false,false,,30,9000,
          died on day 31,false,false,,31,9000,
          died before admission,false,false,,-23,9000,90000
          nothing known,false,,,,,
    expect:
      format: csv
      rows: |
        stay_id,died_in_hospital,died_within_30_days,death_minute
        survivor,false,false,
        no follow-up,false,,
        long admission,false,false,
        timed death,true,true,5000
        flag without time,true,true,7200
        time without flag,true,true,5000
        contradiction,,,5000
        died on the day of discharge,false,true,
        died on day 30,false,true,
        died on day 31,false,false,
        died before admission,false,,
        nothing known,,,
