SELECT schema_name, table_name, comment
FROM system.metadata.table_comments
WHERE catalog_name = {{catalog}} AND schema_name IN ({{schemas}}) AND comment <> ''
