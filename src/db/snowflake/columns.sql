SELECT
  table_schema, table_name, column_name, data_type, numeric_precision, numeric_scale, is_nullable,
  comment
FROM information_schema.columns
WHERE table_schema <> 'INFORMATION_SCHEMA'
ORDER BY table_schema, table_name, ordinal_position
