-- Three hours or more with a mean pressure below 65 mmHg, by arterial line or else by cuff.
select stay_id
from hourly
where coalesce(mean_bp, ni_mean_bp) < 65
group by stay_id
having count(*) >= 3
