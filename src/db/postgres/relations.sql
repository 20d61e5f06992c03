-- An extension's views, such as pg_stat_statements, describe the server rather than the data.
-- Querent's own state holds other people's questions.
SELECT
  c.oid,
  n.nspname,
  c.relname,
  c.relkind,
  pg_table_is_visible(c.oid),
  has_schema_privilege(n.oid, 'USAGE') AND has_any_column_privilege(c.oid, 'SELECT')
    AND NOT (c.relkind = 'v' AND EXISTS (
      SELECT FROM pg_depend d
      WHERE d.classid = 'pg_class'::regclass AND d.objid = c.oid AND d.deptype = 'e')),
  c.relispartition,
  c.reltuples::bigint,
  d.description,
  CASE WHEN c.relkind IN ('v', 'm') THEN pg_get_viewdef(c.oid) END
FROM pg_class c
JOIN pg_namespace n ON n.oid = c.relnamespace
LEFT JOIN pg_description d ON d.objoid = c.oid AND d.classoid = 'pg_class'::regclass AND d.objsubid = 0
WHERE c.oid >= 16384 AND c.relkind IN ('r', 'p', 'v', 'm', 'f') AND c.relpersistence <> 't'
  AND n.nspname NOT IN ('pg_catalog', 'information_schema', 'querent_state')
ORDER BY NOT pg_table_is_visible(c.oid), n.nspname, c.relname
