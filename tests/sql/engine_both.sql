SELECT status, COUNT(*) FILTER (WHERE channel = 'web'), COUNT(DISTINCT customer_id) FROM orders GROUP BY 1 HAVING COUNT(*) > 5 ORDER BY 1
SELECT id, SUM(id) OVER w, LAG(id, 2, -1) OVER (w ROWS 3 PRECEDING), NTILE(4) OVER (ORDER BY id) FROM products WINDOW w AS (PARTITION BY category ORDER BY id) ORDER BY id
SELECT id, COUNT(*) OVER (ORDER BY id GROUPS BETWEEN 1 PRECEDING AND 2 FOLLOWING EXCLUDE CURRENT ROW), MIN(id) OVER (ORDER BY id RANGE BETWEEN 3 PRECEDING AND UNBOUNDED FOLLOWING) FROM products ORDER BY id
SELECT * FROM (SELECT id, category FROM products) p FULL JOIN (SELECT id + 5 AS id, tier FROM customers) c USING (id) ORDER BY id
SELECT * FROM (SELECT id AS order_id, status FROM orders) o NATURAL RIGHT JOIN (SELECT reason, order_id FROM refunds) r ORDER BY order_id, reason
SELECT COUNT(*) FROM customers c LEFT JOIN (orders o JOIN refunds r ON r.order_id = o.id) ON o.customer_id = c.id
SELECT COUNT(*) FROM employees e, customers c LEFT JOIN orders o ON o.customer_id = c.id
SELECT id FROM products WHERE (category, id) IN (SELECT category, MAX(id) FROM products GROUP BY category) ORDER BY 1
SELECT id FROM products WHERE name LIKE '%\_%' ESCAPE '\' OR id NOT BETWEEN 3 AND 3 + 20 AND NOT id = 1 ORDER BY id
SELECT id FROM orders EXCEPT SELECT order_id FROM payments UNION SELECT order_id FROM refunds INTERSECT SELECT id FROM orders WHERE id < 300 ORDER BY 1 LIMIT 20 OFFSET 2
WITH RECURSIVE n (i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n WHERE i < 9), m AS NOT MATERIALIZED (SELECT i * i AS s FROM n) SELECT s FROM m ORDER BY s DESC
SELECT column2, column1 FROM (VALUES (1, 'a'), (2, NULL)) AS v ORDER BY column2 NULLS FIRST
SELECT 7 - (3 - 2), 7 - 3 - 2, 2 * (3 + 4) % 5, -(2 + 3), 1 - -1, 8 / (4 / 2), 1e2 = 100, .5 + 5.
SELECT country IS DISTINCT FROM 'Spain', country IS NOT NULL, NULLIF(tier, 'gold'), CASE tier WHEN 'gold' THEN 1 ELSE 0 END FROM customers ORDER BY id
SELECT e.name, (SELECT COUNT(*) FROM orders o WHERE o.employee_id = e.id AND EXISTS (SELECT 1 FROM refunds r WHERE r.order_id = o.id AND r.approved_by <> e.id)) FROM employees e ORDER BY e.id
SELECT 'a''b', '--', '/* x */', ';', '\', "name" AS "select", id AS "a""b" FROM products ORDER BY "a""b"
SELECT x.key, x.year, x.first, x.rows, x.filter FROM (SELECT 1 AS key, 2 AS year, 3 AS first, 4 AS rows, 5 AS filter) x
