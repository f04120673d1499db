-- One row per drop of main that a pull request is to blame for: the likeliest of those that could
-- have landed there, provided that its own row dropped by a similar size.
-- kept
-- needs analysis.blames
with possible as (
    select
        series_key, blames.runner_key, drop_position, pr, is_alike,
        -- One whose merge is unknown most likely landed soon after its base.
        likelihood - if(is_placed, 0, 1 + 2 * ln(wait)) as likelihood
    from analysis.blames
    inner join pr_landings using (run_key)
    where not is_unmerged and if(
        is_placed, blames.landing = pr_landings.landing, wait <= analysis.longest_unplaced_review()
    )
),

odds as (
    select
        series_key, runner_key, drop_position, pr,
        arg_max(is_alike, likelihood) as is_alike,
        exp(
            max(likelihood) - max(max(likelihood)) over (partition by series_key, drop_position)
        ) as odds
    from possible
    group by series_key, runner_key, drop_position, pr
),

chances as (
    select *, odds / sum(odds) over (partition by series_key, drop_position) as chance from odds
),

-- Tests that dropped together were most likely slowed by one pull request, so each test that
-- agrees counts ten times as much as a test's own opinion.
pooled as (
    select *, chance * (0.1 - chance + sum(chance) over crowd) as support
    from chances
    window crowd as (partition by runner_key, pr)
)

select series_key, position, pr
from pooled
inner join findings using (series_key)
where step_position = drop_position and not (is_order_guessed or is_held or is_of_mean)
qualify
    row_number() over (partition by series_key, drop_position order by support::float desc, pr) = 1
    and is_alike
