{{ mimic_labevents(specimen_item=52033) }}
