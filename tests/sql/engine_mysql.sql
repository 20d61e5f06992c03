SELECT `name`, "double ""quoted""", 'it\'s', 'a\nb\\c\%\_\q\Z', _utf8mb4'é', N'ü' FROM `products` ORDER BY 1 LIMIT 2 # a comment
SELECT 1--1, 5 DIV 2, 5 MOD 3, 5 % 3, 7 / 2, 2 ^ 3 * 2, 1 | 2 & 4, 1 << 2 + 1, 6 & 3 << 1, ~0, -2 ^ 3, !0 + 1, NOT 1 = 2
SELECT 1 OR 1 XOR 1, 1 XOR 1 AND 0, NULL <=> NULL, 2 = 2 IS TRUE, NULL IS NULL = 1, 2 BETWEEN 1 AND 3 = 1, 1 = 2 IN (0)
SELECT x'4142', 0x4142, 1e2, .5, 18446744073709551615, TRUE
SELECT 'abc' REGEXP '^A', 'abc' NOT RLIKE 'z', 'a_c' LIKE 'a\_c', 'a%' LIKE 'a!%' ESCAPE '!', BINARY 'a' = 'A', 'a' COLLATE utf8mb4_bin = 'A', 'Smith' SOUNDS LIKE 'Smyth'
SELECT CAST('12' AS SIGNED INTEGER), CAST(12 AS UNSIGNED), CAST(1.55 AS DECIMAL(4, 1)), CAST(12 AS CHAR CHARACTER SET utf8mb4), CONVERT('2026-02-03', DATE), CAST('1.5' AS DOUBLE), CAST('a' AS BINARY(2))
SELECT ordered_at + INTERVAL 1 DAY, ordered_at - INTERVAL (id + 1) MONTH, DATE_ADD(ordered_at, INTERVAL '1:30' HOUR_MINUTE), DATE_SUB(ordered_at, INTERVAL -1 QUARTER), ADDDATE(ordered_at, 3), INTERVAL 1 WEEK + ordered_at FROM orders ORDER BY id LIMIT 3
SELECT EXTRACT(YEAR_MONTH FROM ordered_at), TIMESTAMPDIFF(MONTH, ordered_at, DATE '2027-01-01'), TIMESTAMPADD(HOUR, 2, ordered_at), DATE_FORMAT(ordered_at, '%x-W%v %M'), YEARWEEK(ordered_at, 3), LAST_DAY(ordered_at), DATE(ordered_at), TIME(ordered_at), TIMESTAMP(ordered_at), UNIX_TIMESTAMP(ordered_at) FROM orders ORDER BY id LIMIT 2, 3
SELECT STR_TO_DATE('03/02/2026', '%d/%m/%Y'), STR_TO_DATE('none', '%d/%m/%Y'), FROM_UNIXTIME(86400), MAKEDATE(2026, 60), CONVERT_TZ('2026-01-01', '+00:00', '+05:30'), PERIOD_DIFF(202603, 202511)
SELECT TRIM(LEADING 'x' FROM 'xax'), TRIM(BOTH FROM ' a '), SUBSTRING('abcd' FROM 2 FOR 2), SUBSTR('abcd', -2), POSITION('b' IN 'abc'), INSERT('abcd', 2, 1, 'X'), LEFT('abc', 2), REPEAT('a', 2), CHAR(65), MOD(7, 4), IF(1 > 2, 'a', 'b'), TRUNCATE(1.99, 1)
SELECT category, GROUP_CONCAT(DISTINCT stock_level, '!' ORDER BY stock_level DESC SEPARATOR '\'; ') FROM products GROUP BY category ORDER BY category
SELECT COUNT(DISTINCT status, channel), BIT_OR(id), STD(total_amount), AVG(total_amount), SUM(status = 'cancelled') FROM orders
SELECT status, channel, COUNT(*) FROM orders GROUP BY status, channel WITH ROLLUP
SELECT status AS s, COUNT(*) AS n FROM orders GROUP BY s HAVING n > 10 ORDER BY n DESC, s
SELECT id * 2 AS id FROM products HAVING id < 9 ORDER BY id DESC
SELECT LEFT(status, 1) AS status, COUNT(*) FROM orders GROUP BY status ORDER BY 1, 2
SELECT category, MAX(price) AS price FROM products GROUP BY category HAVING MIN(price) < price ORDER BY 1
SELECT -id AS id FROM products ORDER BY id + 0 LIMIT 3
SELECT NAME, Price AS 'The Price', id "Number" FROM products ORDER BY `the price`, ID LIMIT 3 OFFSET 1
SELECT * FROM refunds JOIN payments USING (order_id) ORDER BY refunds.id, payments.id LIMIT 3
SELECT * FROM (SELECT id, name FROM products) p NATURAL JOIN (SELECT price, id FROM products) q ORDER BY id LIMIT 3
SELECT COUNT(*) FROM products JOIN employees CROSS JOIN refunds r ON r.approved_by = employees.id
SELECT t.`COUNT(*)` FROM (SELECT COUNT(*) FROM products) t
SELECT id, (SELECT COUNT(*) FROM refunds WHERE amount > total_amount / 2 AND order_id = o.id) FROM orders o ORDER BY 2 DESC, 1 LIMIT 3
SELECT id FROM products WHERE price >= ALL (SELECT price FROM products) OR (id, category) IN (SELECT MIN(id), category FROM products GROUP BY category) ORDER BY id
(SELECT id FROM products ORDER BY id LIMIT 3) UNION ALL (SELECT id FROM employees ORDER BY id DESC LIMIT 2) ORDER BY id DESC
SELECT 1 UNION SELECT 2 INTERSECT SELECT 3 EXCEPT SELECT 4
WITH RECURSIVE chain (id, depth) AS (SELECT id, 0 FROM employees WHERE manager_id IS NULL UNION ALL SELECT e.id, depth + 1 FROM employees e JOIN chain c ON c.id = e.manager_id) SELECT * FROM chain ORDER BY id
WITH products AS (SELECT id FROM products WHERE id < 3) SELECT * FROM products ORDER BY id
SELECT id, RANK() OVER w, SUM(price) OVER (w ROWS BETWEEN 1 PRECEDING AND CURRENT ROW), LAG(price, 2) OVER w FROM products WINDOW w AS (PARTITION BY category ORDER BY id) ORDER BY id LIMIT 6
SELECT JSON_UNQUOTE(JSON_EXTRACT('{"a": ["x"]}', '$.a[0]')), JSON_LENGTH('[1, 2]'), JSON_VALUE('{"a": 1}', '$.a'), ST_X(POINT(1, 2))
