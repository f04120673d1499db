-- A static page cannot run `compare`, so the likeliest comparisons are made for it beforehand.

-- One row per pair of names to compare, as many as fit in 20,000 rows of results.
create temp table asked as
with tags as (
    select project, name as ref, coalesce(position, fork_position) as git_position, depth
    from store.git_refs
    inner join store.git_commits using (project, sha)
    where git_refs.kind = 'tag'
),

-- The tags, the first commit, and the last commit of each month.
milestones as (
    select project, ref, 'tag' as kind, commit_order, tags.git_position, tags.depth
    from tags
    asof inner join (from analysis.commits where commit_order is not null) as commits
        using (project, git_position)
    -- Of the tags that are newer than all that was measured, only the first can differ.
    qualify commit_order < max(commit_order) over (partition by project)
        or row_number() over (partition by project, commit_order order by tags.git_position) = 1
    union all by name
    select project, commit_sha as ref, 'commit' as kind, commit_order
    from page_commits
    where commit_sha is not null
    qualify commit_order in (
        min(commit_order) over (partition by project),
        max(commit_order) over (partition by project, date_trunc('month', dated_at))
    )
),

placed as (
    select
        *,
        row_number() over (
            partition by project order by commit_order, git_position nulls first, depth, ref
        ) as place
    from milestones
),

numbered as (
    select *, row_number() over (partition by project, kind order by place desc) as age from placed
),

-- The sorts are: two releases in a row, the whole history, any two milestones, an incident's range.
pairs as (
    select
        project, one.ref as before_ref, other.ref as after_ref,
        if(one.place = 1 and other.age = 1, 2, 3) as sort,
        greatest(one.age, other.age) as age,
        other.place
    from numbered as one
    inner join numbered as other using (project)
    where one.place < other.place
    union all
    -- By number, since a backport such as v1.2.5 may branch off before v1.2.4.
    select project, lag(ref) over alike as before_ref, ref, 1, age, place
    from numbered
    where kind = 'tag'
    window alike as (
        partition by project, regexp_replace(ref, '\d+', '0', 'g')
        order by [digits::double for digits in regexp_extract_all(ref, '\d+')]
    )
    qualify before_ref is not null
    union all
    select project, previous_sha, commit_sha, 4, rank, commit_order from v1.incidents
    where previous_sha is not null and commit_sha is not null
),

-- The sorts take turns, so that none crowds out another.
turns as (
    select
        *,
        row_number() over (partition by project, sort order by age, place desc, before_ref) as turn
    from pairs
)

select project, before_ref, after_ref, min([turn, sort]) as priority
from turns
inner join (select project, count(*) as series from v1.trend_summary group by all) using (project)
group by project, before_ref, after_ref, series
qualify row_number() over (partition by project order by priority)
    <= analysis.clamp(20000 // series, 10, 500);

create temp table ends as from analysis.commit_ends('asked');
create temp table changes as from analysis.compare_ends('ends');

-- One row per comparison, the likeliest first.
create temp view page_pairs as
select project, [before_ref, after_ref] as pair from asked order by priority;

create temp view page_changes as
select
    project, pair, runner, environment, test_id, metric,
    analysis.six_digits(value_before) as level_before,
    analysis.six_digits(value_after) as level_after,
    rise_pct(value_before, value_after, higher_is_better) as rise_pct,
    change_pct, low_pct, high_pct, verdict as state, is_noise_assumed
from changes
left join directions using (project, test_id, metric)
order by abs(change_pct) desc, test_id, metric, runner, environment;

create temp view page_means as
select * exclude (verdict, worse, better, added, removed), verdict as state
from analysis.summed_changes('changes')
where tests > 1
order by runner, environment, metric, family;
