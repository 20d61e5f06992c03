SELECT schema_name, name, definition
FROM system.metadata.materialized_views
WHERE catalog_name = {{catalog}} AND schema_name IN ({{schemas}})
