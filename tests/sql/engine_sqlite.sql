SELECT price * 2 AS twice FROM products WHERE twice > 100 GROUP BY twice HAVING twice < 900 ORDER BY -twice
SELECT 1 || 2 * 3, 1 + 2 << 1, 6 & 3 | 8, ~1 + 1, 2 = 2 < 3, NULL IS NULL + 1, 1 IN (), 0x10, 5 NOTNULL, 1 IS NOT TRUE
SELECT rowid, _rowid_, t.oid FROM customer_tags t ORDER BY 1 LIMIT 2, 3
SELECT name FROM products WHERE name GLOB '[A-C]*' OR category NOT LIKE 'K%' COLLATE NOCASE ORDER BY name COLLATE NOCASE DESC, id
SELECT j.key, j.value, '{"a":[1,2]}' -> '$.a' ->> 1 FROM json_each('{"a": 1, "b": "x"}') AS j
SELECT t.fullkey FROM (SELECT '[[1],2]' AS doc) d, json_tree(d.doc) t
SELECT COUNT(*) FROM orders o JOIN order_items i ON i.product_id = p.id JOIN products p ON i.order_id = o.id
SELECT COUNT(*) FROM orders o, refunds r ON r.order_id = o.id JOIN employees
SELECT name FROM main.products NOT INDEXED WHERE main.products.id IN (SELECT id FROM (customers)) ORDER BY id
WITH b AS (SELECT x + 1 AS y FROM a), a AS (SELECT 1 AS x) SELECT y FROM b WHERE y - 1 IN a
SELECT id, "id:1" FROM (SELECT o.id, r.id FROM orders o JOIN refunds r ON r.order_id = o.id) ORDER BY 2
SELECT MAX(id, 3), MIN(id, 3, 9), IIF(id > 2, 'y', 'n'), CAST(stock_level AS UNSIGNED BIG INT), printf('%05d', id) FROM products ORDER BY id
SELECT group_concat(DISTINCT tier), total(id), strftime('%Y-%m', MIN(signed_up_on), '+1 month') FROM customers
SELECT id AS k FROM products UNION SELECT id + 1 FROM customers ORDER BY id + 1 DESC LIMIT 3
SELECT left.id, right.id FROM products AS left JOIN products AS right ON right.id = left.id + 1 ORDER BY 1
