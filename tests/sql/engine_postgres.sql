SELECT percentile_cont(0.25) WITHIN GROUP (ORDER BY total_amount), mode() WITHIN GROUP (ORDER BY status DESC), rank(100) WITHIN GROUP (ORDER BY total_amount), stddev_samp(total_amount) FROM orders
SELECT (ordered_at AT TIME ZONE 'UTC' AT TIME ZONE 'Asia/Tokyo')::text, EXTRACT(ISODOW FROM ordered_at), EXTRACT('epoch' FROM ordered_at), to_char(date_trunc('week', ordered_at), 'IYYY-IW') FROM orders ORDER BY id LIMIT 5
SELECT status, channel, GROUPING(status, channel), COUNT(*) FROM orders GROUP BY DISTINCT ROLLUP (status, channel), GROUPING SETS ((status), ()) ORDER BY 3, 1, 2
SELECT DISTINCT ON (category) category, name FROM products ORDER BY category, price USING >, id
SELECT c.id, l.id FROM customers c LEFT JOIN LATERAL (SELECT o.id FROM orders o WHERE o.customer_id = c.id ORDER BY o.id DESC FETCH FIRST ROW ONLY) l ON true ORDER BY 1
SELECT d::date::text, n FROM generate_series(DATE '2026-01-01', DATE '2026-03-01', INTERVAL '1' MONTH) WITH ORDINALITY AS g (d, n)
SELECT g, u.a, u.b FROM generate_series(1, 2) g, unnest(ARRAY[1, 2], ARRAY['x']) AS u (a, b) ORDER BY 1, 2
SELECT * FROM ROWS FROM (generate_series(1, 3), unnest(ARRAY['a'])) AS t (n, s)
SELECT r.a, e.key, v.value::text FROM jsonb_to_recordset('[{"a": 1}]') AS r (a int), jsonb_each_text('{"k": 2}') e, jsonb_array_elements('[7]') v
SELECT '{"a": {"b": [1]}}'::jsonb #>> '{a,b,0}', '{"a": 1}'::jsonb ? 'a', '[1]'::jsonb @> '1', (json_each_text('{"k": "v"}')).key
SELECT (ARRAY[[1, 2], [3, 4]])[2][1], ((ARRAY[5, 6, 7])[:2])::text, 2 = ANY ('{1,2}'::int[]), 'a' LIKE ALL (ARRAY['a%', '_']), ARRAY(SELECT id FROM products ORDER BY id LIMIT 2)::text
SELECT 2 ^ 3 ^ 2, -2 ^ 2, |/ 16 + 9, @ -3 + 1, 5 # 3, 1 << 2 + 1, 'a' || 1 + 2, 1<-1, -1::int, NOT 1 = 2 IS TRUE
SELECT 5 BETWEEN SYMMETRIC 9 AND 1, 'abc' SIMILAR TO 'a%', 'ABC' ILIKE 'a_c', 'abc' !~* '^B', (DATE '2026-01-01', DATE '2026-02-01') OVERLAPS (DATE '2026-01-15', DATE '2026-03-01')
SELECT trim(LEADING FROM '  a'), trim(TRAILING 'x' FROM 'ax'), trim(FROM ' a '), trim('x' FROM 'xa'), overlay('abcd' PLACING 'X' FROM 2 FOR 2), substring('abc', 2), substring('abc' FROM 'b.'), substring('abc' SIMILAR 'a#"b#"c' ESCAPE '#'), normalize('a', NFC), left('abc', 2)
SELECT E'tab\there\n\u00e9\101', $$a'b$$, U&'\+01F600', B'101'::text, N'x', CAST('1' AS DOUBLE PRECISION), 'abcdef'::character varying(3), (TIMESTAMP WITH TIME ZONE '2026-01-01 00:00+02')::text, (INTERVAL '1 2' DAY TO HOUR)::text, ('{1}'::int ARRAY)::text
((SELECT id FROM products ORDER BY id LIMIT 5) UNION (SELECT id FROM products ORDER BY id DESC LIMIT 2)) ORDER BY id OFFSET 1
(SELECT id FROM products ORDER BY id DESC) LIMIT 2
SELECT ((SELECT 1) + 1), ((SELECT 1) UNION (SELECT 1)), 1 IN ((SELECT 1) UNION ALL SELECT 2), EXISTS (SELECT FROM products)
SELECT category FROM products ORDER BY category FETCH FIRST 2 ROWS WITH TIES
SELECT COUNT(*) FROM customers c LEFT JOIN orders o JOIN refunds r ON r.order_id = o.id ON o.customer_id = c.id
SELECT u.id, j.a FROM products JOIN customers USING (id) AS u, (refunds CROSS JOIN (SELECT 1 AS one) s) AS j (a) ORDER BY 1, 2 LIMIT 3
WITH RECURSIVE t AS (SELECT id, manager_id FROM employees WHERE manager_id IS NULL UNION ALL SELECT e.id, e.manager_id FROM employees e JOIN t ON t.id = e.manager_id) SEARCH BREADTH FIRST BY id SET o CYCLE id SET looped TO 'y' DEFAULT 'n' USING trail SELECT id, looped FROM t ORDER BY o
SELECT string_agg(DISTINCT tier, ',' ORDER BY tier DESC), concat_ws('-', VARIADIC ARRAY['a', 'b']), bool_or(tier = 'gold') FROM public.customers
SELECT row_to_json(p)::text, (p).id, p.name COLLATE "C" FROM products p ORDER BY p.id LIMIT ALL
SELECT t.count, t.text, t."case" FROM (SELECT COUNT(*), 1::text, CASE WHEN true THEN 1 END FROM ONLY products TABLESAMPLE BERNOULLI (100) REPEATABLE (1)) t
TABLE customer_tags ORDER BY 1, 2, 3 LIMIT 0
SELECT btrim, ltrim, int4, float8, bpchar, t.varchar, t.overlaps FROM (SELECT trim(' a'), trim(LEADING FROM ' b'), 1::int, CAST(1 AS DOUBLE PRECISION), 'c'::char(1), 'd'::character varying, (DATE '2026-01-01', DATE '2026-01-02') OVERLAPS (DATE '2026-01-03', DATE '2026-01-04')) t
