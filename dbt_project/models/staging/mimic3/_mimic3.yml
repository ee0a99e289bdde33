models:
  - name: stg_mimic3__dictionary
    description: One row per item of D_ITEMS and D_LABITEMS.
    data_tests:
      - labels_match_seed:
          config: {severity: warn}
