FROM products ORDER BY id
FROM orders SELECT status, count(*) GROUP BY ALL ORDER BY ALL
SELECT * EXCLUDE (name) FROM products ORDER BY id
SELECT p.* REPLACE (upper(name) AS name), FROM products p ORDER BY id
SELECT * FROM (SELECT id AS order_id, status FROM orders) JOIN refunds USING (order_id) ORDER BY ALL
SELECT * FROM (SELECT status, id AS order_id FROM orders) a FULL JOIN (SELECT amount, order_id FROM refunds) b USING (order_id) ORDER BY ALL
SELECT id, status FROM orders QUALIFY row_number() OVER (PARTITION BY status ORDER BY id DESC) = 1 ORDER BY id
SELECT id, rank() OVER w AS place FROM orders WINDOW w AS (ORDER BY id DESC) QUALIFY place <= 3 ORDER BY place
SELECT DISTINCT ON (status) status, id FROM orders ORDER BY status, id DESC
SELECT id * 2 AS twice, twice + 1 AS more FROM orders WHERE more > 5 ORDER BY twice LIMIT 5
SELECT -id AS id FROM orders WHERE id < 4 ORDER BY id
SELECT -id AS id FROM orders WHERE id < 4 ORDER BY id + 0
SELECT status, max(id) AS id FROM orders GROUP BY status HAVING id > 3 ORDER BY status
SELECT upper(status) AS shout, count(*) AS n FROM orders GROUP BY shout HAVING n > 1 ORDER BY shout
SELECT "ID", Orders."Status" FROM "ORDERS" ORDER BY 1 LIMIT 2
SELECT main.orders.id, data.main.orders.status FROM data.main.orders ORDER BY 1 LIMIT 2
SELECT p FROM products p ORDER BY id LIMIT 2
SELECT o.id, n FROM orders o, (SELECT count(*) AS n FROM refunds r WHERE r.order_id = o.id) ORDER BY n DESC, o.id LIMIT 5
SELECT col0, col1 FROM (VALUES (1, 'a'), (2, 'b')) ORDER BY 1
SELECT 7 / 2, 7 // 2, -7 % 3, 2 ** 3, 2 ^ 3 ^ 2, -2 ** 2, 1 << 3 + 1, 5 & 3 | 8, @ -4, ~ 1, 2 * 7 // 3, 1 == 1
SELECT 1_000, 1e3, .5, 1., 'it''s', E'a\tb', $$x'y$$, 'a\b'
SELECT name FROM products WHERE name ILIKE '%A%' AND name NOT SIMILAR TO 'x.*' AND name GLOB '*' AND name ^@ '' ORDER BY id
SELECT [1, 2, 3][2], [1, 2, 3][2:], 'abc'[1:2], {'a': 1, 'b c': [2]}, list_value(1) || [2], ARRAY[1, 2], 2 = ANY ([1, 2])
SELECT list_transform([1, 2], x -> x + id), list_filter([1, 2], lambda x: x > 1), list_reduce([1, 2, 3], (a, b) -> a * b) FROM orders ORDER BY id LIMIT 2
SELECT struct_pack(a := id, b := status), struct_extract({'a': id}, 'a') FROM orders ORDER BY id LIMIT 2
SELECT '{"a": {"b": [1, 2]}}'::JSON -> 'a' ->> 'b', json_extract_string('{"a": "x"}', '$.a')
SELECT TRY_CAST('x' AS INTEGER), '1'::UBIGINT, CAST([1] AS VARCHAR[]), 1.005::DECIMAL(5, 2), CAST({'a': 1} AS STRUCT(a TEXT)), try(ln(0)), if(true, 1, 2), ifnull(NULL, 3)
SELECT DATE '2026-01-31' + INTERVAL 1 MONTH, DATE '2026-01-31' + INTERVAL (id) DAY, INTERVAL '1 day 2 hours', INTERVAL '3' WEEK, INTERVAL 2 YEARS FROM orders ORDER BY id LIMIT 2
SELECT date_diff('day', DATE '2026-01-01', DATE '2026-03-01'), strftime(DATE '2026-01-01', '%Y-%m'), EXTRACT(ISODOW FROM DATE '2026-01-01'), EXTRACT('year' FROM DATE '2026-01-01'), year(DATE '2026-01-01'), date('2026-01-01'), time_bucket(INTERVAL 1 WEEK, DATE '2026-01-01')
SELECT TIMESTAMPTZ '2026-07-01 12:00:00+00' AT TIME ZONE 'Europe/Berlin', TIMESTAMP '2026-07-01 12:00:00' AT TIME ZONE 'Asia/Tokyo'
SELECT median(id), quantile_cont(id, [0.25, 0.75]), percentile_cont(0.5) WITHIN GROUP (ORDER BY id), arg_max(status, id), count(*) FILTER (WHERE id > 3), count() FROM orders
SELECT list(DISTINCT status ORDER BY status DESC), string_agg(id::TEXT, ',' ORDER BY id) FILTER (WHERE id < 4), first(status ORDER BY id) FROM orders
SELECT id, last_value(CASE WHEN id % 3 = 1 THEN id END IGNORE NULLS) OVER (ORDER BY id), sum(id) OVER (ORDER BY id ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING EXCLUDE CURRENT ROW) FROM orders ORDER BY id LIMIT 6
SELECT status, grouping(status), count(*) FROM orders GROUP BY ROLLUP (status) ORDER BY 1, 2
SELECT nullif(id, 2) AS n FROM orders WHERE id < 4 ORDER BY n DESC
SELECT unnest([1, 2]) AS n, range(3), generate_series(1, 2) ORDER BY n
SELECT n, range, generate_series FROM unnest([1, 2]) AS t(n), range(2), generate_series(1, 2) ORDER BY ALL
SELECT range FROM range(3) r ORDER BY 1
SELECT r.range, g.generate_series, u.unnest FROM range(2) r, generate_series(1, 2) g, unnest([5]) u ORDER BY ALL
SELECT d::DATE FROM generate_series(DATE '2026-01-01', DATE '2026-03-01', INTERVAL 1 MONTH) AS days(d) ORDER BY 1
SELECT key, value FROM json_each('{"a": 1}')
SELECT trim(BOTH 'x' FROM 'xax'), substring('abc' FROM 2 FOR 1), position('b' IN 'abc'), left('abc', 2), 'a' COLLATE NOCASE = 'A'
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 4) SELECT * FROM n ORDER BY i
WITH orders AS (SELECT * FROM orders WHERE id < 3), kept AS MATERIALIZED (FROM orders) SELECT id FROM kept ORDER BY id
(SELECT id FROM orders ORDER BY id LIMIT 3) UNION ALL SELECT 2 INTERSECT SELECT 2 EXCEPT ALL SELECT 1 ORDER BY 1 OFFSET 1
SELECT 1 AS "user", 2 AS "at", 3 AS "by", 4 AS "map", 5 AS "columns", 6 AS "struct", 7 AS "generated", 8 AS "interval", 9 AS "values" ORDER BY "map", "columns", "struct", "generated", "interval", "values"
