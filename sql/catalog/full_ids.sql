-- One row per printed id that goes by another, or that could go by several.
-- needs printed_ids where may_be_twin
with nothing as (select project, test_id, 0 as run from printed_ids limit 0)

from analysis.matched_ids('printed_ids', 'nothing')
where full_id != test_id or is_ambiguous
