SELECT TABLE_SCHEMA, TABLE_NAME, INDEX_NAME,
  GROUP_CONCAT(COLUMN_NAME ORDER BY SEQ_IN_INDEX SEPARATOR '{{separator}}')
FROM information_schema.STATISTICS
WHERE TABLE_SCHEMA {{in_scope}} AND NON_UNIQUE = 0
-- Names are compared without their case here, though two tables may differ only by it.
GROUP BY TABLE_SCHEMA, TABLE_NAME, INDEX_NAME, HEX(TABLE_SCHEMA), HEX(TABLE_NAME)
-- A part that is an expression has no name. One that is a prefix makes its whole column unique.
HAVING COUNT(COLUMN_NAME) = MAX(SEQ_IN_INDEX)
ORDER BY INDEX_NAME <> 'PRIMARY', INDEX_NAME
