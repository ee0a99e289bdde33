models:
  - name: window_observations
    description: >
      One row per reading of a feature that was known by the window's end, for cohort stays.
      Every feature is made from it.
    columns:
      - name: stay_id
        description: The stay.
      - name: variable
        description: Its name in `variables`.
      - name: minute
        description: Minutes since ICU admission; negative for labs of the day before.
      - name: value
        description: In the variable's unit.

  - name: hourly
    description: One row per cohort stay and hour of the window.
    data_tests:
      - grain:
          arguments: {columns: [stay_id, hour]}
    columns:
      - name: stay_id
        description: The stay.
      - name: hour
        description: "`floor(minute / 60)`. A reading exactly at the window's end joins the last hour."
      - name: <variable>
        description: The hour's mean for a level, sum for an amount, or 1 for a flag; NULL if not measured.

  - name: hourly_mask
    description: One row per cohort stay and hour of the window.
    columns:
      - name: stay_id
        description: The stay.
      - name: hour
        description: As in `hourly`.
      - name: <variable>
        description: Whether it was measured in the hour.

unit_tests:
  - name: the_window_keeps_only_what_was_known
    model: window_observations
    overrides:
      vars: {hours: 2}
    given:
      - input: ref('cohort')
        rows: [{stay_id: a}]
      - input: ref('variables')
        rows:
          - {variable: heart_rate, is_feature: true, is_lab: false}
          - {variable: lactate, is_feature: true, is_lab: true}
          - {variable: gcs_eye, is_feature: false, is_lab: false}
      - input: ref('observations')
        format: csv
        rows: |
          stay_id,variable,minute,known_minute,value
          a,heart_rate,120,120,1
          a,heart_rate,120,121,2
          a,lactate,100,130,3
          a,lactate,-60,-10,4
          a,heart_rate,-60,-60,5
          a,gcs_eye,10,10,6
          excluded,heart_rate,10,10,7
    expect:
      rows: [{value: 1}, {value: 4}]

  - name: levels_are_averaged_and_amounts_summed
    model: hourly
    overrides:
      vars: {hours: 3}
      macros:
        feature_variables:
          - {variable: heart_rate, kind: level, is_lab: false}
          - {variable: urine, kind: amount, is_lab: false}
    given:
      - input: ref('cohort')
        rows: [{stay_id: a}]
      - input: ref('variables')
        rows: []
      - input: ref('window_observations')
        format: csv
        rows: |
          stay_id,variable,minute,value
          a,heart_rate,-5,200
          a,heart_rate,0,80
          a,heart_rate,59,90
          a,urine,120,30
          a,urine,180,40
    expect:
      format: csv
      rows: |
        hour,heart_rate,urine
        0,85,
        1,,
        2,,70
