-- Globs and patterns as the operand of LIKE ... ESCAPE '\'. A regular expression would be compiled
-- anew for each pair of a test and a pattern.

-- Only * and ? are special, because test ids are full of brackets.
create macro analysis.glob_as_like(wildcards) as
    translate(replace(replace(replace(wildcards, '\', '\\'), '%', '\%'), '_', '\_'), '*?', '%_');

-- A pattern is a glob if it has * or ?, and otherwise a substring.
create macro analysis.pattern_as_like(pattern) as analysis.glob_as_like(
    case when contains(pattern, '*') or contains(pattern, '?') then pattern
    else '*' || pattern || '*' end
);
