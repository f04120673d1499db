-- Phrases that several reasons share.
create macro analysis.counted(count, noun) as count || ' ' || noun || case when count = 1 then '' else 's' end;

create macro analysis.short_sha(ref) as case when regexp_full_match(ref, '[0-9a-f]{8,}') then left(ref, 7) else ref end;

create macro analysis.still_needed(lasted, confirm_runs) as format(
    'seen at {}, {} more would settle it',
    analysis.counted(lasted, 'commit'), greatest(confirm_runs - lasted, 1)
);

create macro analysis.suite_cause(runners) as case when runners > 1 then 'it hit more than one runner at the same commit, which points to code, not hardware' else 'likely new hardware, a dependency, or code under everything' end;

-- Why a result scored by score_runs is, or is not, to be believed.
create macro analysis.pr_reason(change, beyond_noise, limit_size, stall, host, against_baseline) as case
    when beyond_noise then format(
        '{:.1f}% {}, where noise explains at most {:.1f}%',
        abs(analysis.pct(change)), case when change < 0 then 'worse' else 'better' end, -analysis.pct(-limit_size)
    )
    when change < 0 and -ln(1 - stall) > -change / 2
        then format('one stalled round explains about {:.0f}%', 100 * stall)
    when host < -0.025 and change > coalesce(against_baseline, change + host) / 2
        then format('the whole suite ran {:.0f}% slower', -analysis.pct(host))
    else format('within the {:.1f}% that noise explains', -analysis.pct(-limit_size))
end;
