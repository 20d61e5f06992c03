SELECT * FROM (
  SELECT table_oid, schema_name, table_name, false, estimated_size, comment, sql
  FROM system.main.duckdb_tables() WHERE NOT internal
  UNION ALL
  SELECT view_oid, schema_name, view_name, true, -1, comment, sql
  FROM system.main.duckdb_views() WHERE NOT internal)
ORDER BY schema_name <> 'main', schema_name, table_name
