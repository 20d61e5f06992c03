-- Parts may have gained columns over time, but one of them must have all.
WITH fields AS (SELECT file_name, lower(name) AS name FROM parquet_schema({{paths}}) WHERE type IS NOT NULL)
SELECT error({{fault}})
WHERE (SELECT count(DISTINCT name) FROM fields) >
      (SELECT max(n) FROM (SELECT count(DISTINCT name) AS n FROM fields GROUP BY file_name));
