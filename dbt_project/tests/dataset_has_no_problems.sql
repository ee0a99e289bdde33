select problem
from (select min(problem) as problem from {{ ref('dataset_problems') }}) as first_problem
where case when problem is not null then {{ fail('problem') }} else false end
