models:
  - name: stg_mimic4__dictionary
    description: One row per item of d_items and d_labitems.
    data_tests:
      - labels_match_seed:
          config: {severity: warn}
