-- Phrases that several reasons share. Like every macro that a view calls, these use CASE rather
-- than if(), which DuckDB 1.4 clients cannot bind once it is stored.

create macro analysis.counted(count, noun) as
    count || ' ' || noun || case when count = 1 then '' else 's' end;

create macro analysis.listed(names) as case
    when len(names) = 1 then names[1]
    else array_to_string(names[:-2], ', ') || ' and ' || names[-1]
end;

create macro analysis.short_sha(ref) as
    case when regexp_full_match(ref, '[0-9a-f]{8,}') then left(ref, 7) else ref end;

create macro analysis.duration(lasted, is_confirmed, confirm_runs) as case
    when is_confirmed then 'held for ' || analysis.counted(lasted, 'commit')
    else format(
        'seen at {}, {} more would settle it',
        analysis.counted(lasted, 'commit'),
        greatest(confirm_runs - lasted, 1)
    )
end;

create macro analysis.cause(runners, is_suite_wide) as case
    when len(runners) > 1
        then 'it hit more than one runner at the same commit, which points to code, not hardware'
    when is_suite_wide then 'likely new hardware, a dependency, or code under everything'
end;

-- Why a row of score_runs is, or is not, to be believed.
create macro analysis.pr_reason(scored, min_change_pct) as case
    when scored.beyond_noise then format(
        '{:.1f}% {} with the host allowed for, where noise explains at most {:.1f}%',
        abs(analysis.pct(scored.change)),
        case when scored.change < 0 then 'worse' else 'better' end,
        -analysis.pct(-scored.limit_size)
    )
    when scored.change < 0 and ln(1 - scored.stall) < scored.change / 2
        then format('one stalled round can explain {:.0f}%', 100 * scored.stall)
    when scored.host < -0.08 or (scored.host < -0.025 and scored.change > scored.host)
        then format('the whole suite ran {:.0f}% slower', -analysis.pct(scored.host))
    when scored.host > 0.08
        then format('the whole suite ran {:.0f}% faster', analysis.pct(scored.host))
    when scored.against_baseline < -scored.limit_size
        then 'the baseline was unusually fast, and the result is near the level of main'
    when -analysis.pct(-scored.limit_size) <= min_change_pct
        then format('below the minimum size of {:g}%', min_change_pct)
    else format('within the {:.1f}% that noise explains', -analysis.pct(-scored.limit_size))
end;
