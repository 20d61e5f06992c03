SELECT table_schema, table_name, column_name, data_type, is_nullable = 'NO', comment
FROM information_schema.columns
WHERE table_schema IN ({{schemas}})
ORDER BY 1, 2, ordinal_position
