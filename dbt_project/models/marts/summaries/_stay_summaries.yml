version: 2

models:
  - name: stay_summaries
    description: >
      One row a cohort stay, with statistics of each variable's values in `hourly`. A flag has only
      the counts and times. Derived series have the same statistics, without counts, times or
      baseline: `systolic_pressure`, `mean_pressure` and `pulse_pressure` (arterial line, else cuff),
      `shock_index`, `pao2_fio2_ratio` and `alveolar_gradient` (with the latest FiO2), `base_excess`,
      `osmolality` (both calculated), `sodium_bicarbonate_gap`, `bun_creatinine_ratio`,
      `ast_alt_ratio` and `platelet_wbc_ratio`.
    columns:
      - name: stay_id
        description: The stay.
      - name: <variable>__count
        description: Hours with a value; 0 if the variable was never measured, and then every statistic but the counts and the baseline is NULL.
      - name: <variable>__late_count
        description: Hours with a value in the window's last quarter.
      - name: <variable>__first_hour
        description: The first hour with a value.
      - name: <variable>__hours_since
        description: Hours from the last one with a value to the window's last hour.
      - name: <variable>__baseline
        description: The last lab result of the day before ICU admission.
      - name: <variable>__first
        description: The first hourly value.
      - name: <variable>__last
        description: The last hourly value.
      - name: <variable>__min
        description: The lowest hourly value.
      - name: <variable>__max
        description: The highest hourly value.
      - name: <variable>__mean
        description: The mean of the hourly values.
      - name: <variable>__sd
        description: Their sample standard deviation.
      - name: <variable>__change
        description: The last less the first; NULL with only one.
      - name: <variable>__trend
        description: The least-squares slope, per hour.
      - name: <variable>__recent
        description: A mean whose weights halve with each eighth of the window back in time.
      - name: <variable>__early_mean
        description: The mean in the window's first eighth. From here on, not for labs.
      - name: <variable>__second_half_mean
        description: The mean in the window's second half.
      - name: <variable>__second_half_min
        description: The lowest value there.
      - name: <variable>__second_half_max
        description: The highest value there.
      - name: <variable>__half_change
        description: The second half's mean less the first half's.
      - name: <variable>__late_mean
        description: The mean in the window's last quarter.
      - name: <variable>__late_min
        description: The lowest value there.
      - name: <variable>__late_max
        description: The highest value there.
      - name: <variable>__final_mean
        description: The mean in the window's last eighth.
      - name: <variable>__total
        description: For an amount (urine), its sum over the window.
      - name: <variable>__second_half_total
        description: Its sum over the window's second half.
      - name: <variable>__late_total
        description: Its sum over the window's last quarter.
