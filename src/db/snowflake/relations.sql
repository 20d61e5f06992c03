SELECT table_schema, table_name, table_type, is_dynamic, row_count, comment
FROM information_schema.tables
WHERE table_schema <> 'INFORMATION_SCHEMA'
ORDER BY table_schema, table_name
