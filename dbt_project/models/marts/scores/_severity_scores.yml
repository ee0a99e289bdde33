models:
  - name: severity_scores
    description: >
      One row per stay: the scores of its first 24 hours, from what was known by the window's end.
      All are NULL if the window is shorter. A component with no data is NULL and adds nothing.
    data_tests:
      - grain:
          arguments: {columns: [stay_id]}
    columns:
      - name: stay_id
        description: The stay.
      - name: sofa
        description: Sequential Organ Failure Assessment, 0 to 24. PhysioNet 2012's is its publishers'.
      - name: oasis
        description: Oxford Acute Severity of Illness Score.
      - name: saps
        description: SAPS-I from PhysioNet 2012's outcome files; NULL elsewhere.
      - name: sofa_respiration
        description: Points for the lowest arterial pO2 over FiO2; 3 and 4 need ventilation.
      - name: sofa_coagulation
        description: Points for the lowest platelet count.
      - name: sofa_liver
        description: Points for the highest bilirubin.
      - name: sofa_cardiovascular
        description: Points for adrenergic drugs, or else for a mean pressure under 70.
      - name: sofa_cns
        description: Points for the lowest GCS.
      - name: sofa_renal
        description: Points for the worse of creatinine and the day's urine.
      - name: sofa_missing
        description: How many of SOFA's six components had no data.
      - name: oasis_age
        description: Points for age.
      - name: oasis_preiculos
        description: Points for the time in hospital before the ICU.
      - name: oasis_gcs
        description: Points for the lowest GCS.
      - name: oasis_heartrate
        description: Points for the worst heart rate.
      - name: oasis_meanbp
        description: Points for the worst mean pressure.
      - name: oasis_resprate
        description: Points for the worst respiratory rate.
      - name: oasis_temp
        description: Points for the worst temperature.
      - name: oasis_urineoutput
        description: Points for the day's urine.
      - name: oasis_mechvent
        description: 9 if ventilation was charted, or else 0.
      - name: oasis_electivesurgery
        description: 0 after elective surgery, or else 6.
      - name: oasis_missing
        description: How many of OASIS's ten components had no data.

unit_tests:
  - name: gcs_borrows_recent_parts_and_spares_the_intubated
    model: int_first_day_gcs
    given:
      - input: ref('int_first_day_readings')
        format: csv
        rows: |
          stay_id,variable,minute,value
          only totals,gcs,0,9
          intubated,gcs_verbal,0,0
          intubated,gcs,0,3
          intubated,gcs_motor,60,1
          borrows,gcs_eye,0,2
          borrows,gcs_motor,359,3
          too old to borrow,gcs_eye,0,2
          too old to borrow,gcs_motor,360,3
          extubated,gcs_verbal,0,0
          extubated,gcs_eye,0,1
          extubated,gcs_verbal,60,4
    expect:
      format: csv
      rows: |
        stay_id,gcs
        only totals,9
        intubated,15
        borrows,10
        too old to borrow,12
        extubated,14

  - name: a_gas_takes_the_support_charted_before_it
    model: int_first_day_gases
    given:
      - input: ref('int_first_day_readings')
        format: csv
        rows: |
          stay_id,variable,minute,value
          a,fio2,0,1
          a,ventilated,0,1
          a,fio2,30,0.5
          a,pao2,60,100
          a,off_ventilator,70,1
          a,pao2,270,80
          a,pao2,271,70
          a,fio2,280,0.4
    expect:
      format: csv
      rows: |
        oxygen_ratio,is_ventilated
        200,true
        160,false

  - name: a_pressor_counts_after_an_hour
    model: int_first_day_pressors
    overrides:
      vars: {hours: 48}
    given:
      - input: ref('int_administrations')
        format: csv
        rows: |
          stay_id,item,minute,end_minute,rate
          brief peak,norepinephrine,0,30,0.3
          brief peak,norepinephrine,30,60,0.05
          at the limit,norepinephrine,0,60,0.10004
          brief,dopamine,0,59,20
          running at the end,dopamine,1430,1440,20
          rate unknown,epinephrine,0,60,
          second day,dobutamine,1440,2000,5
    expect:
      format: csv
      rows: |
        stay_id,grade
        brief peak,3
        at the limit,3
        brief,
        running at the end,4
        rate unknown,3
