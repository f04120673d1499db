-- One row per incident and fact about a project that it installs from main.
with gained as (
    select
        incident_id,
        upstream,
        upstream_commits.sha,
        bool_or(kind in ('code', 'dependency') or changed_paths.sha is null) is true as could_matter
    from upstream_commits
    left join changed_paths on upstream = project and upstream_commits.sha = changed_paths.sha
    where upstream_commits.sha is not null
    group by incident_id, upstream, upstream_commits.sha
)

select
    incident_id,
    'dependency' as cause,
    false as is_decisive,
    format(
        '{} gained {} between the runs{}',
        upstream,
        analysis.counted(count(*), 'commit'),
        if(
            bool_and(could_matter), '',
            format(', {} of which could matter', count(*) filter (could_matter))
        )
    ) as statement
from gained
group by incident_id, upstream
having bool_or(could_matter)
union all
select distinct
    gained.incident_id,
    'dependency',
    true,
    format(
        '{} itself got slower in the commits that it gained (incident {}, {:.0f}% at worst)',
        upstream, theirs.incident_id, worst_change_pct
    )
from gained
inner join incident_commits using (sha)
inner join incident_sizes as theirs on incident_commits.incident_id = theirs.incident_id
where
    theirs.project = upstream and could_matter
    and is_confirmed and not is_suite_wide and not is_muted
union all
select
    incident_id, 'unknown', false,
    format('what {} gained between the runs is not known', upstream)
from upstream_commits
where sha is null
