-- The analysis works on scores: logarithms signed so that higher is better. A difference of scores
-- is then a relative change in goodness, whatever the unit. `shift` keeps zeros away from ln.
create macro analysis.score(value, shift, direction) as direction * ln(value + shift);

create macro analysis.unscore(score, shift, direction) as exp(direction * score) - shift;

create macro analysis.pct(score_change) as round(100 * (exp(score_change) - 1), 2);

-- The change in goodness between two values. A ratio to zero has no size, so it counts as 100%.
create macro analysis.change_pct(before, after, higher_is_better) as case
    when before = after then 0
    when before > 0 and after > 0
        then 100 * (if(higher_is_better, after / before, before / after) - 1)
    when (after > before) = higher_is_better then 100
    when (after > before) != higher_is_better then -100
end;

-- Levels are rounded so that the order in which sums were taken never shows.
create macro analysis.six_digits(value) as if(abs(value) < 1e-14, 0, printf('%.6g', value)::double);

create macro analysis.clamp(value, low, high) as least(greatest(value, low), high);
