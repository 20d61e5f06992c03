-- $1: a CTE for each dimension. $2: their rows, stacked. $3, $4, $5: how to work out a part's change,
-- and a row's value before and after. $6: how many values of a dimension are named.
WITH $1,
querent_parts AS ($2),
querent_changes AS (
  SELECT parts.*, $3 AS change FROM querent_parts AS parts
  WINDOW whole AS (PARTITION BY dimension)
),
querent_ranks AS (
  SELECT changes.*,
         ROW_NUMBER() OVER (whole ORDER BY ABS(change) DESC, value) AS place,
         MAX(ABS(change)) OVER whole AS largest,
         COUNT(*) OVER whole AS how_many
  FROM querent_changes AS changes
  WINDOW whole AS (PARTITION BY dimension)
)
SELECT dimension,
       CASE WHEN COUNT(*) > 1 THEN '(others)' ELSE COALESCE(MIN(value), '(none)') END AS value,
       $4 AS before, $5 AS after, SUM(change) AS change
FROM querent_ranks
WHERE how_many > 1 OR dimension = '(all)'
GROUP BY dimension, CASE WHEN place <= $6 THEN place END
ORDER BY dimension <> '(all)', MAX(largest) DESC, dimension, MIN(place)
