-- The analysis works on scores: logarithms signed so that higher is better. A difference of scores
-- is then a relative change for the better, whatever the unit. A series' `scale` holds its
-- direction, a shift that lifts negative values and a floor that stands in for zero.
create macro analysis.scale(direction, lowest, smallest) as {
    direction: direction,
    shift: if(lowest < 0, least(-2 * lowest, 1e308), 0),
    floor: greatest(
        if(lowest <= 0, smallest / 2, smallest / 1000), if(smallest > 0, 1e-308, 1e-15)
    )
};

create macro analysis.clamp(value, low, high) as
    case when value < low then low when value > high then high else value end;

create macro analysis.score(value, scale) as
    scale.direction * ln(analysis.clamp(value + scale.shift, scale.floor, 1.79769e308));

-- Derived values are rounded, so that the order in which sums were taken never shows.
create macro analysis.six_digits(value) as printf('%.6g', value)::double;

create macro analysis.unscore(score, scale) as case
    when exp(scale.direction * score) <= scale.floor * 1.001 then 0
    when exp(scale.direction * score) > 1.79769e308 then 1.79769e308 - scale.shift
    else analysis.six_digits(exp(scale.direction * score) - scale.shift)
end;

create macro analysis.pct(score_change) as round(100 * (exp(score_change::double) - 1), 2) + 0;

-- The change between two values, negative if worse. A ratio to zero has no size, so it counts as
-- 100%.
create macro analysis.change_pct(before, after, higher_is_better) as case
    when before = after then 0
    when before > 0 and after > 0
        then 100 * (case when higher_is_better then after / before else before / after end - 1)
    when before < 0 and after < 0
        then 100 * (case when higher_is_better then before / after else after / before end - 1)
    when (after > before) = higher_is_better then 100
    when (after > before) != higher_is_better then -100
end;

-- The smallest change in score that a min_change_pct, which may be 100, lets through.
create macro analysis.min_size(min_change_pct) as -ln(greatest(1 - min_change_pct / 100, 1e-9));
