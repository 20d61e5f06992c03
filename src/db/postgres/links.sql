-- A unique index is a key only if it covers every row: not when it is partial or on an expression,
-- and not when the table has children that it does not reach.
SELECT CASE WHEN i.indisprimary THEN 'primary' ELSE 'unique' END, i.indrelid,
  (SELECT string_agg(attname, chr(31) ORDER BY array_position(i.indkey::int2[], attnum))
   FROM pg_attribute
   WHERE attrelid = i.indrelid AND attnum = ANY ((i.indkey::int2[])[0:i.indnkeyatts - 1])),
  NULL::oid, NULL, i.indexrelid
FROM pg_index i JOIN pg_class c ON c.oid = i.indrelid
WHERE i.indrelid >= 16384 AND i.indisunique AND i.indisvalid AND i.indpred IS NULL
  AND i.indexprs IS NULL AND NOT (c.relkind = 'r' AND c.relhassubclass) AND c.relkind <> 't'
UNION ALL
SELECT 'references', conrelid,
  (SELECT string_agg(attname, chr(31) ORDER BY array_position(conkey, attnum))
   FROM pg_attribute WHERE attrelid = conrelid AND attnum = ANY (conkey)),
  confrelid,
  (SELECT string_agg(attname, chr(31) ORDER BY array_position(confkey, attnum))
   FROM pg_attribute WHERE attrelid = confrelid AND attnum = ANY (confkey)),
  oid
FROM pg_constraint WHERE contype = 'f' AND conparentid = 0
UNION ALL
SELECT 'inherits', inhrelid, NULL, inhparent, NULL, inhrelid FROM pg_inherits
ORDER BY 6
