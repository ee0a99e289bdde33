-- Stays whose admission was coded as sepsis, severe sepsis or septic shock (MIMIC).
-- Codes are assigned at discharge, so a model for this cohort cannot tell at the bedside who is in it.
select distinct stay_id
from diagnoses
where
    (icd_version = 9 and (icd_code like '038%' or icd_code in ('99591', '99592', '78552')))
    or (icd_version = 10 and (left(icd_code, 3) in ('A40', 'A41') or icd_code like 'R652%'))
