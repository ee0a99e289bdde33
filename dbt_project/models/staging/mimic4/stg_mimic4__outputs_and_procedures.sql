{{ mimic_outputs_and_procedures(procedures='procedureevents') }}
