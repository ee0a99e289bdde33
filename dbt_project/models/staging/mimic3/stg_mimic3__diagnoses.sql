{{ mimic_diagnoses() }}
