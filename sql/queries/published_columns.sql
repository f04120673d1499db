-- One row per column of the published view $view.
select
    column_name as "column",
    data_type as type,
    comment as description
from duckdb_columns()
where database_name = current_database() and schema_name = 'v1' and table_name = $view
order by column_index
