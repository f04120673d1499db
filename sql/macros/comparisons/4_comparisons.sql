-- Whole comparisons. Their `ends` have one row per `pair` of names that was asked for and runner,
-- with `before` and `after`, each a row of nearest_measured, or NULL if the runner has none.

-- One commit that stands in for both ends would say "unchanged" of commits that were never
-- measured.
create macro analysis.are_comparable(one, other) as coalesce(
    one.runner_key != other.runner_key or one.position != other.position
    or one.ref = other.ref or (one.basis = 'exact' and other.basis = 'exact'),
    false
);

-- The ends for `asked`, which has project, before_ref and after_ref.
create macro analysis.commit_ends(asked) as table
with refs as materialized (
    select project, unnest([before_ref, after_ref]) as ref from query_table(asked)
),

found as materialized (
    select project, runner, environment, ref, place from analysis.nearest_measured('refs') as place
)

select
    found.project, [before_ref, after_ref] as pair, runner, environment,
    first(place) filter (ref = before_ref) as before,
    first(place) filter (ref = after_ref) as after
from (select *, unnest([before_ref, after_ref]) as ref from query_table(asked))
inner join found using (project, ref)
group by all;

-- The ends for `asked`, which has project, before_runner, after_runner and ref. Without a ref,
-- they are at the last commit that both runners measured, or else at the latest of each.
create macro analysis.runner_ends(asked) as table
with shared as (
    select project, max(commit_order) as commit_order, arg_max(commit_sha, commit_order) as sha
    from (
        select project, commit_order, commit_sha
        from analysis.measured_commits
        inner join query_table(asked) using (project)
        where runner in (before_runner, after_runner) and branch is null
        group by project, commit_order, commit_sha
        having count(distinct runner) = 2
    )
    group by project
),

refs as materialized (
    select project, before_runner, after_runner, coalesce(ref, sha, 'HEAD') as ref
    from query_table(asked)
    left join shared using (project)
),

found as materialized (
    select project, runner, environment, runner = before_runner as is_before, place
    from analysis.nearest_measured('refs') as place
    inner join refs using (project)
    where runner in (before_runner, after_runner)
)

select
    project, [before.runner, after.runner] as pair,
    coalesce(after.runner, before.runner) as runner, environment, before, after
from (select project, environment, place as before from found where is_before)
full join (select project, environment, place as after from found where not is_before)
    using (project, environment);

-- One row per test and metric that either of the `ends` has.
create macro analysis.compare_ends(ends) as table
with compared as materialized (
    from query_table(ends) where analysis.are_comparable(before, after)
),

sides as materialized (
    select
        compared.project, pair, compared.runner, compared.environment, test_id, metric, unit,
        higher_is_better, is_after, side, family, test_name, short_id, is_muted
    from compared
    cross join (values (false), (true)) as either (is_after)
    inner join analysis.level_stretches() as stretches
        on stretches.runner_key = (case when is_after then after else before end).runner_key
    inner join analysis.series using (series_key)
    where case when is_after then after.position else before.position end
        between first_position and through_position
),

paired as materialized (
    select
        project, pair, runner, environment, test_id, metric, unit, family, test_name, short_id,
        bool_or(is_muted) as is_muted,
        first(side) filter (not is_after) as old,
        first(side) filter (is_after) as new
    from sides
    group by
        project, pair, runner, environment, test_id, metric, unit, higher_is_better,
        family, test_name, short_id
),

crossings as (
    select distinct project, pair, runner, environment, true as crosses_hosts
    from analysis.crossed_changes('compared')
)

select
    project, runner, environment, test_id, metric, unit, value_before, value_after,
    change_pct, low_pct, high_pct, verdict, family, test_name, short_id, is_noise_assumed, is_muted,
    before.commit_sha as sha_before,
    after.commit_sha as sha_after,
    before.basis in ('nearest', 'first') or after.basis in ('nearest', 'first') as is_nearest,
    coalesce(crosses_hosts, false) as crosses_hosts,
    terms, pair
from analysis.compare_levels('paired')
inner join compared using (project, pair, runner, environment)
left join crossings using (project, pair, runner, environment);

-- One row per family of the `changes`, and with a NULL family one for each whole suite.
create macro analysis.summed_changes(changes) as table
select
    project, runner, environment, family, metric, unnest(mean), worse, better, added, removed, pair
from (
    select
        project, pair, runner, environment, family, metric,
        analysis.mean_change(terms) as mean,
        count(*) filter (verdict = 'worse') as worse,
        count(*) filter (verdict = 'better') as better,
        count(*) filter (verdict = 'added') as added,
        count(*) filter (verdict = 'removed') as removed
    from query_table(changes)
    group by project, pair, runner, environment, metric, rollup (family)
);
