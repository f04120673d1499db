-- One row per attempt to sync a source that stored something or failed, newest first.
select started_at, source, status, requests, runs, results, rejects, message
from store.sync_log
order by started_at desc, source
