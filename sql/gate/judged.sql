-- One row per case, with the gate's verdict.
create temp table judged as
select
    *,
    case
        when status is not null then status
        when value is null then 'unjudged'
        when if(higher_is_better, value < limit_value, value > limit_value) then 'over_limit'
        when change is null then if(baseline_value is null, 'new', 'unjudged')
        when beyond_noise and change > 0 then 'improved'
        when beyond_noise and is_muted then 'muted'
        when beyond_noise and is_accepted then 'accepted'
        when beyond_noise then 'regression'
        when change_pct <= analysis.naive_alarm_pct() then 'noisy'
        else 'unchanged'
    end as verdict,
    -- How often to measure again, for a large drop that only noise keeps from failing. The limit
    -- falls with the root of the number of runs.
    case
        when
            verdict in ('noisy', 'unjudged')
            and not (is_muted or is_accepted)
            and greatest(change_pct, analysis.pct(-likely_drop))
            <= analysis.pct(-greatest(analysis.large_drop(), min_size))
            then greatest(
                ceil(repeats * (analysis.advice_margin() * sure_size / likely_drop) ** 2),
                analysis.advised_repeats(),
                repeats + 1
            )::integer - repeats
    end as more_runs,
    case
        when status is not null then 'the benchmark gave no value'
        when value is null then format('it gives no {}, by which its history is judged', statistic)
        when verdict = 'over_limit' then 'a rule sets a limit that it does not meet'
        when verdict = 'new' then 'neither a baseline nor the warehouse has this test'
        when verdict = 'unjudged'
            then 'it has no history, and too few runs or samples to show its noise'
        else concat_ws(
            '; ',
            coalesce(if(more_runs is null, history_reason, null), format(
                '{:.1f}% {}{}{}, where noise explains {} {:.1f}%',
                abs(analysis.pct(change)),
                if(change < 0, 'worse', 'better'),
                case
                    when judged_by = 'best_runs'
                        then ' in the faster half of ' || repeats || ' runs'
                    when repeats > 1 then ' over ' || repeats || ' runs'
                    else ''
                end,
                if(has_host, ' with the host allowed for', ''),
                if(beyond_noise, 'at most', 'up to'),
                abs(analysis.pct(if(change < 0, -1, 1) * detectable_size))
            )),
            case
                when is_assumed and judged_by = 'history'
                    then 'that noise is assumed, as the history is short'
                when verdict = 'regression' and is_assumed and judged_by = 'samples'
                    then 'that noise is partly assumed, as one run of each side cannot show how'
                    || ' much runs differ, so repeat both to be sure'
                when is_assumed then 'part of that noise is assumed'
            end
        )
    end as reason
from compared
