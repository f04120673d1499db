-- One row per thing that a reader of changes.sql must know, in words.
select format('on {} {}; the changes leave that out', runner, reason) as note
from suites
where verdict != 'unchanged'
union all
select format(
    'on {} the whole suite is {:.0f}% faster, which may be the host; the changes leave that out',
    runner, suite_change_pct
)
from suites
where suite_change_pct > analysis.pct(analysis.busy_host_move())
union all
select format('on {} no baseline was measured, so the fitted level of the base stands in', runner)
from suites
anti join (from judged where baseline_repeats > 0) using (candidate_key)
order by note
