-- One row per piece of input that was not stored.
select source, line, text, reason
from store.rejects
