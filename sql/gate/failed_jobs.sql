-- One row per benchmark job that Dr. CI reports as failed at a candidate's commit, unless it is the
-- job of a runner that gave results all the same.
select distinct project, pr, job
from store.ci_failures as failures
inner join candidates using (project, pr)
where
    job ilike '%benchmark%'
    and coalesce(left(failures.commit_sha, 7) = left(candidates.commit_sha, 7), true)
    and not exists (
        from candidates as others
        where
            others.project = failures.project and others.pr = failures.pr
            and contains(lower(job), lower(others.runner))
    )
order by job
