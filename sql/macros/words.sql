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

create macro analysis.duration(lasted, is_confirmed, confirm_runs) as format(
    case
        when is_confirmed then 'It has held for {}.'
        else 'It has been seen at {}, and {} more would settle it.'
    end,
    analysis.counted(lasted, 'commit'), greatest(confirm_runs - lasted, 1)
);

-- A runner that was never named is not worth a mention.
create macro analysis.on_runners(runners) as
    case when runners = ['default'] then '' else ' on ' || analysis.listed(runners) end;

create macro analysis.noise_in_words(noise_pct, is_assumed) as case
    when is_assumed then 'There is too little history to know the noise.'
    else format('The noise is {:.1f}%.', noise_pct)
end;

-- What commits that no benchmark can feel have changed.
create macro analysis.only_touches(kinds) as coalesce(
    'only ' || replace(
        replace(analysis.listed(kinds), 'benchmark', 'other benchmarks'),
        'ci', 'CI files named for other jobs'
    ),
    'no file'
);

create macro analysis.cause_in_words(cause) as case cause
    when 'code' then 'the source'
    when 'dependency' then 'a dependency'
    else 'the ' || cause
end;

-- What was measured of a row of `findings` that is a drop.
create macro analysis.drop_reason(found) as concat_ws(
    ' ',
    format(
        'It is {} the {} before.',
        case
            when found.level_before = 0 then 'up from 0 in'
            else format('{:.1f}% worse than', -found.change_pct)
        end,
        analysis.counted(found.points_before, 'commit')
    ),
    analysis.noise_in_words(found.noise_pct, found.is_noise_assumed),
    case when found.is_of_mean then 'It shows only in the mean.' end,
    case when found.is_suite_wide then 'It is part of a suite-wide change.' end,
    case
        when found.ends_brief_rise then 'It only ends a brief rise.'
        when found.is_recovered then format(
            'It came back at {} after {}.',
            analysis.short_sha(found.recovered_ref), analysis.counted(found.lasted, 'commit')
        )
        else analysis.duration(found.lasted, found.is_confirmed, found.confirm_runs)
    end,
    case when not found.is_recovered and found.latest_pct != found.change_pct
        then format('With later changes it stands at {:+.1f}%.', found.latest_pct)
    end
);
