-- Stays with mechanical ventilation charted on the first day.
select distinct stay_id
from window_observations
where variable = 'ventilated' and minute <= 1440
