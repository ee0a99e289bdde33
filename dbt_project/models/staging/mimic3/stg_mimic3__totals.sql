{{ mimic_totals() }}
