-- The analysis works on scores: logarithms signed so that higher is better. A difference of scores
-- is then a relative change in goodness, whatever the unit. A series' `scale` holds its direction,
-- a shift that lifts negative values and a floor that stands in for zero.
create macro analysis.score(value, scale) as
    if(value is not null, scale.direction * ln(greatest(value + scale.shift, scale.floor)), null);

-- Derived values are rounded, so that the order in which sums were taken never shows.
create macro analysis.six_digits(value) as printf('%.6g', value)::double;

create macro analysis.unscore(score, scale) as case
    when exp(scale.direction * score) <= scale.floor * 1.001 then 0
    else analysis.six_digits(exp(scale.direction * score) - scale.shift)
end;

create macro analysis.pct(score_change) as round(100 * (exp(score_change) - 1), 2) + 0;

-- The change in goodness between two values. A ratio to zero has no size, so it counts as 100%.
create macro analysis.change_pct(before, after, higher_is_better) as case
    when before = after then 0
    when before > 0 and after > 0
        then 100 * (if(higher_is_better, after / before, before / after) - 1)
    when before < 0 and after < 0
        then 100 * (if(higher_is_better, before / after, after / before) - 1)
    when (after > before) = higher_is_better then 100
    when (after > before) != higher_is_better then -100
end;

create macro analysis.clamp(value, low, high) as least(greatest(value, low), high);
