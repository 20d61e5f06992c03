-- Objects that users made have OIDs from 16384 on. Lists are joined with the unit separator.
SELECT
  current_setting('server_version'),
  current_database(),
  current_setting('is_superuser') = 'on',
  array_to_string(current_schemas(false), chr(31)),
  (SELECT string_agg(concat_ws(chr(31), n.nspname || '.' || t.typname,
                               CASE WHEN pg_type_is_visible(t.oid) THEN t.typname END), chr(31))
   FROM pg_type t JOIN pg_namespace n ON n.oid = t.typnamespace
   WHERE t.oid >= 16384 AND t.typtype IN ('e', 'd')),
  (SELECT string_agg(DISTINCT a.attname, chr(31))
   FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid
   WHERE c.oid >= 16384 AND c.relkind = 'c'),
  (SELECT string_agg(DISTINCT p.proname, chr(31))
   FROM pg_proc p JOIN pg_namespace n ON n.oid = p.pronamespace
   WHERE p.oid >= 16384 AND n.nspname = ANY (current_schemas(false))
     AND NOT EXISTS (SELECT FROM pg_depend d
                     WHERE d.classid = 'pg_proc'::regclass AND d.objid = p.oid AND d.deptype = 'e'))
