-- A drop of the same series within this many commits of a vanished one is that drop, placed anew.
create macro analysis.renumbering_reach() as 10;

-- An incident that was declared over must be back for this many commits before anyone hears of it,
-- so that a verdict on the edge is told once.
create macro analysis.reopening_commits() as 10;

-- The other kinds only keep a thread's books.
create macro analysis.is_told(kind) as kind not in ('renumbered', 'returned', 'lapsed');

-- Made of the facts alone, so that an older copy of the warehouse arrives at the same ids.
create macro analysis.event_id(facts) as left(md5(array_to_string(facts, chr(31))), 16);
