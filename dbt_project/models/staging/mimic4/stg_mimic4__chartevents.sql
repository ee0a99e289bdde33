{{ mimic_chartevents() }}
