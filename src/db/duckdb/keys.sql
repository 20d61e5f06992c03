-- Lists are joined with the unit separator. A foreign key cannot leave its schema.
SELECT table_oid, constraint_type,
       system.main.list_aggregate(constraint_column_names, 'string_agg', system.main.chr(31)),
       referenced_table,
       system.main.list_aggregate(referenced_column_names, 'string_agg', system.main.chr(31))
FROM system.main.duckdb_constraints()
WHERE constraint_type IN ('PRIMARY KEY', 'UNIQUE', 'FOREIGN KEY')
