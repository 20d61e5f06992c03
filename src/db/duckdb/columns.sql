SELECT table_oid, column_name, data_type, is_nullable, comment, column_default
FROM system.main.duckdb_columns() WHERE NOT internal
ORDER BY table_oid, column_index
