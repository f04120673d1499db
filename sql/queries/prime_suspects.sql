-- One row per incident whose range is known and has a commit that could have done it: the likeliest
-- such commit.
select
    incident_id,
    arg_min(commit_sha, rank) as suspect_sha,
    arg_min_null(title, rank) as suspect_title,
    count(*) as suspects
from analysis.suspects
where is_range_whole and not is_cleared
group by incident_id
-- Commits whose changes are not known cannot be told apart.
having (count(*) = 1 or count(touches) > 0) and not bool_and(is_unlikely)
