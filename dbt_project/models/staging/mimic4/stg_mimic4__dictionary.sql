{{ mimic_dictionary() }}
