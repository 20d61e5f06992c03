SELECT status, COUNT(*) FILTER (WHERE channel = 'web'), count_if(total_amount > 100), max_by(id, -id), approx_distinct(channel) FROM orders GROUP BY status ORDER BY 1
SELECT status, channel, GROUPING(status, channel), COUNT(*) FROM orders GROUP BY DISTINCT ROLLUP (status, channel), GROUPING SETS ((status), ()) ORDER BY 3, 1, 2
SELECT category, LISTAGG(name, ', ') WITHIN GROUP (ORDER BY name), array_agg(id ORDER BY id DESC) FROM products GROUP BY 1 ORDER BY 1
SELECT date_trunc('week', ordered_at), date_add('day', 3, ordered_at), date_diff('day', DATE '2025-01-01', ordered_at), EXTRACT(DOW FROM ordered_at), EXTRACT(YEAR_OF_WEEK FROM ordered_at), date_format(ordered_at, '%Y-%m'), year(ordered_at), date(ordered_at) FROM orders ORDER BY id LIMIT 5
SELECT ordered_at AT TIME ZONE 'Asia/Tokyo', ordered_at + INTERVAL '1' MONTH - INTERVAL '2' HOUR, at_timezone(with_timezone(ordered_at, 'UTC'), current_timezone()) FROM orders ORDER BY id LIMIT 3
SELECT ordered_at AT TIME ZONE INTERVAL '2' HOUR FROM orders ORDER BY id LIMIT 3
SELECT id FROM products ORDER BY id OFFSET 2 LIMIT 3
SELECT category FROM products ORDER BY category OFFSET 1 ROW FETCH FIRST 2 ROWS WITH TIES
SELECT id FROM products ORDER BY id LIMIT ALL
SELECT unit_cost FROM products ORDER BY unit_cost DESC
SELECT transform(ARRAY[1, 2], x -> x + id), filter(ARRAY[1, 2, 3], id -> id > 1), reduce(ARRAY[1, 2], 0, (s, x) -> s + x, s -> s), map_filter(MAP(ARRAY['a'], ARRAY[1]), (k, v) -> v = 1) FROM products ORDER BY id LIMIT 2
SELECT p.id, w, n FROM products p CROSS JOIN UNNEST(split(p.name, ' ')) WITH ORDINALITY AS t (w, n) ORDER BY 1, 3
SELECT k, v FROM UNNEST(MAP(ARRAY['a', 'b'], ARRAY[1, 2])) AS t (k, v) ORDER BY k
SELECT d FROM UNNEST(sequence(DATE '2026-01-01', DATE '2026-03-01', INTERVAL '1' MONTH)) t (d) ORDER BY d
SELECT r.a, t.r.b, r[1], ARRAY[5, 6][2], MAP(ARRAY['k'], ARRAY[7])['k'] FROM (SELECT CAST(ROW(1, 'x') AS ROW(a INTEGER, b VARCHAR)) AS r) t
SELECT CAST(ROW(1, 2) AS ROW(a INTEGER, b INTEGER)).b, CAST(JSON '[1]' AS ARRAY(BIGINT)), CAST(JSON '{"a":1}' AS MAP(VARCHAR, DOUBLE))
SELECT TRY_CAST('x' AS INTEGER), TRY(1 / 0), IF(1 > 2, 'a'), IF(1 < 2, 'a', 'b'), DECIMAL '1.50', DOUBLE '2', BIGINT '3', CAST(1 AS DOUBLE PRECISION), 1e0 * 2 / 3, 1.0 * 2 / 3
SELECT CAST('2026-01-02 03:04:05.678901 UTC' AS TIMESTAMP(6) WITH TIME ZONE), CAST('03:04' AS TIME(0)), X'00ff', 'é', 'a\b'
SELECT json_extract_scalar('{"a": [1]}', '$.a[0]'), json_value('{"a": 2}', 'lax $.a'), json_query('{"a": [1]}', 'lax $.a'), json_exists('{}', 'lax $.a'), json_array(1, 2)
SELECT TRIM(LEADING 'x' FROM 'xa'), TRIM(' a '), SUBSTRING('abc' FROM 2 FOR 1), POSITION('b' IN 'abc'), NORMALIZE('a', NFKC), format('%,d', 1234), 'a' || 'b' LIKE 'a#_' ESCAPE '#'
SELECT (1 = 1) IS NULL, (1 IS NULL) = false, (1 < 2) = (2 < 3), (1 IN (1)) = true, (1 BETWEEN 0 AND 2) IS DISTINCT FROM true, NOT 1 = 2, - (-1), ('a' LIKE 'b') IN (true), (1 IS NULL) IS NULL
SELECT id, lag(unit_cost) IGNORE NULLS OVER w, SUM(price) OVER (w ROWS BETWEEN 1 PRECEDING AND CURRENT ROW) FROM products WINDOW w AS (ORDER BY id) ORDER BY id
SELECT -id AS id FROM products ORDER BY id + 0 LIMIT 3
SELECT -id AS id FROM products p ORDER BY p.id LIMIT 3
SELECT id % 2 AS id, COUNT(*) FROM products GROUP BY id HAVING id > 1 ORDER BY 1
SELECT * FROM (SELECT amount, order_id FROM refunds) r JOIN (SELECT method, order_id FROM payments) p USING (order_id) ORDER BY 1, 2, 3
SELECT "ID", "Products".NAME FROM "PRODUCTS" ORDER BY Id LIMIT 2
SELECT * FROM (VALUES (1, 'a'), (2, 'b')) ORDER BY 1
SELECT n FROM (VALUES 1, 2) t (n) ORDER BY 1
WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 4) SELECT i FROM n ORDER BY i
WITH products AS (SELECT id FROM products WHERE id < 3) SELECT * FROM products ORDER BY id
SELECT c.id, l.n FROM customers c, LATERAL (SELECT COUNT(*) AS n FROM orders o WHERE o.customer_id = c.id) l ORDER BY 1
SELECT id FROM products WHERE price >= ALL (SELECT price FROM products) ORDER BY id
(SELECT id FROM products ORDER BY id LIMIT 3) UNION SELECT 9 INTERSECT SELECT 9 EXCEPT ALL SELECT 1 ORDER BY 1
SELECT COUNT(*) FROM orders TABLESAMPLE BERNOULLI (100)
SELECT x.day, x.date, x.user, x.limit, x.offset, x."order" FROM (SELECT 1 AS day, 2 AS date, 3 AS user, 4 AS "limit", 5 AS "offset", 6 AS "order") x
SELECT COUNT(*), status FROM orders GROUP BY ALL status ORDER BY 2
