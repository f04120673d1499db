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

-- A runner that was never named is not worth a mention.
create macro analysis.on_runners(runners) as
    case when runners = ['default'] then '' else ' on ' || analysis.listed(runners) end;

create macro analysis.against_noise(noise_pct, is_assumed) as case
    when is_assumed then 'with too little history to know the noise'
    else format('against noise of {:.1f}%', noise_pct)
end;

-- Why a row of score_runs is, or is not, to be believed.
create macro analysis.pr_reason(scored, min_change_pct) as case
    when scored.beyond_noise then format(
        '{:.1f}% {}{}, where noise explains at most {:.1f}%',
        abs(analysis.pct(scored.change)),
        case when scored.change < 0 then 'worse' else 'better' end,
        case when scored.host = 0 then '' else ' with the host allowed for' end,
        -analysis.pct(-scored.limit_size)
    )
    when analysis.pct(scored.change) <= -min_change_pct and ln(1 - scored.stall) < scored.change / 2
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

-- What commits that no benchmark can feel have changed.
create macro analysis.only_touches(kinds) as case
    when len(kinds) = 0 then 'no file'
    else 'only ' || analysis.listed([
        case kind
            when 'ci' then 'CI files named for other jobs'
            when 'benchmark' then 'other benchmarks'
            else kind
        end
        for kind in kinds
    ])
end;

create macro analysis.cause_in_words(cause) as case cause
    when 'code' then 'the source'
    when 'dependency' then 'a dependency'
    else 'the ' || cause
end;

-- The words of a name, path or title that say what it is about, without their plural endings.
create macro analysis.words(text) as [
    regexp_replace(word, 's$', '')
    for word in regexp_extract_all(
        lower(regexp_replace(text, '([a-z])([A-Z])', '\1 \2', 'g')), '[a-z]{3,}'
    )
    if not regexp_full_match(
        word, 'tests?|bench(mark)?s?|time|speed|perf|true|false|none|src|lib|the|and|for|with'
    )
];

-- What was measured of a row of `findings` that is a drop.
create macro analysis.drop_reason(found) as concat_ws(
    '; ',
    format(
        '{:.1f}% worse than the {} before, {}',
        -found.change_pct,
        analysis.counted(found.points_before, 'commit'),
        analysis.against_noise(found.noise_pct, found.is_noise_assumed)
    ),
    case when found.is_suite_wide then 'part of a suite-wide change' end,
    case
        when found.ends_brief_rise then 'this only ends a brief rise'
        when found.is_recovered then format(
            'came back at {} after {}',
            analysis.short_sha(found.recovered_ref), analysis.counted(found.lasted, 'commit')
        )
        else analysis.duration(found.lasted, found.is_confirmed, found.confirm_runs)
    end,
    case
        when not found.is_recovered and found.latest_pct != found.change_pct
            then format('with later changes it stands at {:+.1f}%', found.latest_pct)
    end
);
