-- A lactate above 2 mmol/L in the first six hours.
select distinct stay_id
from hourly
where hour < 6 and lactate > 2
