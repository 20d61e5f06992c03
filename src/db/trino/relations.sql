SELECT table_schema, table_name, table_type = 'VIEW', view_definition
FROM (SELECT * FROM information_schema.tables WHERE table_schema IN ({{schemas}}))
LEFT JOIN (SELECT * FROM information_schema.views WHERE table_schema IN ({{schemas}}))
  USING (table_schema, table_name)
ORDER BY 1, 2
