{{ mimic_labevents(specimen_item=50800) }}
