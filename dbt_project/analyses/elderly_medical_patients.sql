-- Patients of 80 or over in a medical ICU.
select stay_id
from cohort
where age >= 80 and icu_type = 'medical'
