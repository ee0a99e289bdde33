{{ mimic_row_counts() }}
