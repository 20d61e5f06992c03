-- The blanks, in order: a CTE for each dimension; their rows, stacked; a part's change; the result's
-- columns; and how many values of a dimension are named.
WITH $1,
querent_parts AS ($2),
querent_changes AS (SELECT parts.*, $3 AS moved FROM querent_parts AS parts),
querent_ranks AS (
  SELECT changes.*,
         ROW_NUMBER() OVER (PARTITION BY split_by ORDER BY ABS(moved) DESC, part) AS place,
         MAX(ABS(moved)) OVER (PARTITION BY split_by) AS largest,
         COUNT(*) OVER (PARTITION BY split_by) AS how_many
  FROM querent_changes AS changes
)
SELECT $4
FROM querent_ranks
WHERE how_many > 1 OR split_by = '(all)'
GROUP BY split_by, CASE WHEN place <= $5 THEN place END
ORDER BY split_by <> '(all)', MAX(largest) DESC, split_by, MIN(place)
