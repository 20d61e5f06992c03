SELECT version(), array_join(array_agg(schema_name ORDER BY schema_name), chr(31))
FROM information_schema.schemata
WHERE schema_name NOT IN ('information_schema', 'pg_catalog', 'performance_schema')
