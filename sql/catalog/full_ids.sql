-- One row per printed id that goes by another, or that could go by several.
-- needs printed_ids where may_be_twin
with stored_sightings as not materialized (from analysis.stored_sightings())

from analysis.matched_ids('printed_ids', 'stored_sightings')
where full_id != test_id or is_ambiguous
