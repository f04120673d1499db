-- One row per published view.
select
    view_name as view,
    column_count as columns,
    comment as description
from duckdb_views()
where database_name = current_database() and schema_name = 'v1'
order by view_name
