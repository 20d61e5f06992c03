SELECT TOP 3 id, name FROM customers ORDER BY id DESC
SELECT id FROM customers ORDER BY id LIMIT NULL OFFSET 55
SELECT id FROM customers ORDER BY id OFFSET 2 ROWS FETCH FIRST 3 ROWS ONLY
SELECT "ID", C.Name FROM "CUSTOMERS" c WHERE c."TIER" = 'gold' ORDER BY 1
SELECT id AS "id", name AS "Id" FROM public.products ORDER BY 1
SELECT * EXCLUDE (email, phone) FROM customers ORDER BY id
SELECT * REPLACE (price * 2 AS price) FROM products ORDER BY id
SELECT status, channel, COUNT(*) FROM orders GROUP BY ALL ORDER BY 1, 2
SELECT status, GROUPING(status) AS g, SUM(total_amount) FROM orders GROUP BY ROLLUP (status) ORDER BY g, status
SELECT customer_id, id FROM orders QUALIFY ROW_NUMBER() OVER (PARTITION BY customer_id ORDER BY id) = 1 ORDER BY id
SELECT price * 2 AS twice, twice + 1 AS more FROM products WHERE twice > 20 ORDER BY id
SELECT id + 100 AS id FROM products WHERE id < 5 ORDER BY id
SELECT id FROM customers MINUS SELECT customer_id FROM orders ORDER BY 1
SELECT country FROM customers ORDER BY country DESC, id LIMIT 5
SELECT id FROM customers WHERE name ILIKE 'a%' OR name RLIKE 'B.*' OR country IS NOT DISTINCT FROM NULL ORDER BY id
SELECT 'it\'s', 'a\\b', 'tab\there', $$raw \n 'text'$$ // a comment
SELECT price::INT, TRY_CAST(name AS NUMBER), -id::VARCHAR::INT FROM products ORDER BY id
SELECT IFF(price > 20, 'high', 'low'), NVL(unit_cost, 0), ZEROIFNULL(unit_cost), DIV0(price, 0), DECODE(id, 1, 'one', 'more') FROM products ORDER BY id
SELECT DATEADD(month, 1, signed_up_on), DATEDIFF(day, signed_up_on, '2026-12-31'::DATE), DATE_TRUNC(quarter, signed_up_on), LAST_DAY(signed_up_on, year) FROM customers ORDER BY id
SELECT EXTRACT(year FROM ordered_at), DATE_PART(month, ordered_at), DAYOFWEEKISO(ordered_at), ordered_at + INTERVAL '2 days' FROM orders ORDER BY id LIMIT 20
SELECT category, LISTAGG(name, ', ') WITHIN GROUP (ORDER BY id), COUNT_IF(price > 20), MAX_BY(name, id) FROM products GROUP BY 1 ORDER BY 1
SELECT MEDIAN(price), PERCENTILE_CONT(0.9) WITHIN GROUP (ORDER BY price) FROM products
SELECT LAG(unit_cost) IGNORE NULLS OVER (ORDER BY id) FROM products ORDER BY id
SELECT v:a.b::INT, v:c[1]::STRING, v['c'][0]::STRING FROM (SELECT PARSE_JSON('{"a": {"b": 1}, "c": ["x", "y"]}') AS v)
SELECT p.id, f.value::STRING FROM products p, LATERAL FLATTEN(input => SPLIT(p.name, ' ')) f ORDER BY 1, 2
SELECT column1, column2 FROM (VALUES (1, 'a'), (2, 'b')) ORDER BY 1
SELECT id, o.status, p.status FROM orders o JOIN payments p USING (id) ORDER BY id LIMIT 20
WITH RECURSIVE chain (id, depth) AS (SELECT id, 0 FROM employees WHERE manager_id IS NULL UNION ALL SELECT e.id, depth + 1 FROM employees e JOIN chain c ON e.manager_id = c.id) SELECT * FROM chain ORDER BY id
