-- A fuller reading of a forgotten run does not bring it back.
update store.runs
set forgotten_at = (select forgotten_at from store.runs where run_key = $part)
where run_key = $whole and forgotten_at is null
