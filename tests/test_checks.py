"""The checks for wrong answers, on real engines."""

import pytest

from harness import SHOP_POLICY, run_sql, shop_cases
from postgres import postgres_rows


def faults(database, sql, *options):
    answer = run_sql(database, sql, *options)
    assert answer["status"] == "answered", answer["error"]
    return [(f["check"], f["severity"]) for f in answer["findings"] if f["severity"] != "note"]


@pytest.mark.parametrize(("name", "case"), shop_cases("traps.jsonl"))
def test_trap(request, name, case):
    shop = request.getfixturevalue(name).shop
    wrong = faults(shop, case["wrong_sql"], *SHOP_POLICY)
    assert (case["check"], "error") in wrong
    assert {severity for _, severity in wrong} == {"error"}
    assert faults(shop, case["right_sql"], *SHOP_POLICY) == []


JOINED = "FROM orders o JOIN order_items i ON i.order_id = o.id"


OTHER_FORMS = [
    ("contradictory_filter", "SELECT id FROM orders WHERE channel = 'web' AND channel = 'app'"),
    (
        "contradictory_filter",
        "SELECT id FROM orders WHERE total_amount > 90 AND total_amount <= 90",
    ),
    (
        "contradictory_filter",
        "SELECT id FROM refunds WHERE refunded_on BETWEEN '2026-06-01' AND '2026-01-01'",
    ),
    ("outer_column", "SELECT name FROM products WHERE price IN (SELECT price FROM refunds)"),
    (
        "outer_column",
        "SELECT name FROM customers c WHERE EXISTS (SELECT 1 FROM orders o WHERE c.id = c.id)",
    ),
    (
        "not_in_null",
        "SELECT COUNT(*) + 1 FROM employees WHERE id NOT IN (SELECT employee_id FROM orders)",
    ),
    ("grouped_by_key", "SELECT name, COUNT(*) FROM customers GROUP BY id, name"),
    ("not_in_null", "SELECT id FROM orders WHERE id NOT IN (1, NULL)"),
    (
        "not_in_null",
        "SELECT c.id FROM customers c WHERE 1 NOT IN (SELECT o.employee_id FROM orders o WHERE o.customer_id = c.id)",
    ),
    ("null_comparison", "SELECT CASE note WHEN NULL THEN 1 END FROM orders"),
    ("fan_out", f"SELECT o.id, SUM(o.total_amount) OVER (PARTITION BY o.channel) {JOINED}"),
    (
        "fan_out",
        f"WITH a (v) AS (SELECT o.total_amount {JOINED}), b AS (SELECT * FROM a) SELECT SUM(v * 2) FROM b",
    ),
    (
        "fan_out",
        f"WITH orders_ AS (SELECT * {JOINED} JOIN customers c ON c.id = o.customer_id) SELECT SUM(total_amount) FROM orders_",
    ),
    (
        "fan_out",
        f"SELECT c.name, (SELECT SUM(o.total_amount) {JOINED} WHERE o.customer_id = c.id) FROM customers c",
    ),
    (
        "fan_out",
        "SELECT SUM(t.n) FROM (SELECT customer_id, COUNT(*) AS n FROM customer_tags GROUP BY 1) t JOIN orders o USING (customer_id)",
    ),
    (
        "fan_out",
        "SELECT SUM(LENGTH(t.tag)) FROM customer_tags t JOIN orders o ON o.customer_id = t.customer_id",
    ),
    ("unknown_value", "SELECT id FROM customers WHERE LOWER(country) = 'Germany'"),
    (
        "unknown_value",
        "SELECT id FROM (SELECT id, tier AS level FROM customers) c WHERE 'gold ' <> level",
    ),
    (
        "integer_division",
        "SELECT channel FROM orders GROUP BY 1 HAVING COUNT(note) / COUNT(*) > 0.01",
    ),
    (
        "integer_division",
        "SELECT COUNT(*) / SUM(COUNT(*)) OVER () FROM (SELECT 1 AS a UNION ALL SELECT 2) t GROUP BY a HAVING 1 / 2 = 0",
    ),
    ("date_boundary", "SELECT id FROM orders WHERE ordered_at <= CURRENT_DATE"),
    ("join_key", "SELECT name FROM employees WHERE id IN (SELECT customer_id FROM orders)"),
    ("fan_out", f"SELECT SUM(DISTINCT o.shipping_fee) {JOINED}"),
    (
        "fan_out",
        "SELECT SUM(o.total_amount - COALESCE(p.amount, 0)) FROM orders o LEFT JOIN payments p ON p.order_id = o.id",
    ),
    ("text_number", "SELECT RANK() OVER (ORDER BY stock_level) FROM products"),
]


@pytest.mark.parametrize(("check", "sql"), OTHER_FORMS)
def test_other_forms_of_each_fault(engine, check, sql):
    if engine.name == "postgres" and "orders_" in sql:
        sql = sql.replace("SELECT * ", "SELECT o.total_amount, c.* ")
    assert set(faults(engine.shop, sql, *SHOP_POLICY)) == {(check, "error")}


MEANT = [
    "SELECT id / 100 * 100, (id + 2) / 3, FLOOR(id / 7), id * 2 / 2 FROM orders",
    "SELECT id / 100, COUNT(*) FROM orders GROUP BY 1",
    "SELECT SUM(i.unit_price - p.unit_cost) FROM order_items i JOIN products p ON p.id = i.product_id",
    "SELECT id / 60, id % 60 FROM orders",
    "SELECT CASE WHEN COUNT(o.id) = 0 THEN 0 ELSE COUNT(*) END FROM customers c LEFT JOIN orders o ON o.customer_id = c.id GROUP BY c.id",
    "SELECT c.id, COUNT(c.id) FROM customers c JOIN orders o ON o.customer_id = c.id GROUP BY c.id",
    "SELECT SUM(o.total_amount) FROM orders o JOIN customer_tags t ON t.customer_id = o.customer_id AND t.tag = 'wholesale' AND o.id < 0",
    f"SELECT SUM(CASE WHEN o.status = 'completed' THEN i.quantity END) {JOINED}",
    "SELECT id FROM customers WHERE tier IN ('gold', 'Gold') OR country = 'Italy'",
    "SELECT COUNT(*) FROM orders WHERE ordered_at BETWEEN '2026-03-01' AND '2026-04-01'",
    "SELECT o.channel, COUNT(*) FROM orders o LEFT JOIN customers c ON c.id = o.customer_id WHERE c.tier = 'gold' GROUP BY 1",
    "SELECT c.tier, COUNT(*) FROM customers c LEFT JOIN orders o ON o.customer_id = c.id WHERE o.id IS NULL GROUP BY 1",
    "SELECT COUNT(*) FROM payments p JOIN refunds r ON r.order_id = p.order_id",
    "SELECT e.name, p.name FROM employees e CROSS JOIN products p",
    "SELECT id FROM orders WHERE id > 3 AND id >= 3 AND id <= 4 AND (channel = 'web' OR channel = 'app')",
    "SELECT name FROM products ORDER BY unit_cost NULLS FIRST LIMIT 1",
]


@pytest.mark.parametrize("sql", MEANT)
def test_what_is_meant_is_no_fault(engine, sql):
    assert faults(engine.shop, sql, *SHOP_POLICY) == []


def test_finding_gives_evidence_and_mend(engine):
    answer = run_sql(engine.shop, f"SELECT SUM(o.total_amount) {JOINED}")
    ((lines, orders),) = engine.rows(
        engine.shop, f"SELECT COUNT(*), COUNT(DISTINCT o.id) {JOINED} WHERE o.total_amount <> 0"
    )
    (finding,) = answer["findings"]
    assert f"each row of orders {lines / orders:.1f} times" in finding["message"]
    assert "order_items" in finding["hint"]
    assert (answer["grade"], len(answer["rows"]), answer["exit"]) == ("unchecked", 1, 0)
    strict = run_sql(engine.shop, f"SELECT SUM(o.total_amount) {JOINED}", "--strict")
    assert (strict["error"]["code"], strict["rows"], strict["exit"]) == ("finding", [], 5)


def test_keys_spare_every_probe(engine):
    answer = run_sql(engine.shop, f"SELECT o.channel, SUM(i.quantity) {JOINED} GROUP BY 1")
    assert (answer["grade"], answer["receipt"]["statements"]) == ("checked", 1)


def test_a_row_in_the_result_shows_that_not_in_met_no_null(engine):
    answer = run_sql(
        engine.shop,
        "SELECT COUNT(*) FROM customers WHERE id NOT IN (SELECT customer_id FROM orders WHERE customer_id + 0 < 9)",
    )
    assert (answer["grade"], answer["receipt"]["statements"]) == ("checked", 1)


@pytest.mark.parametrize("ranking", ["GROUP BY id ORDER BY SUM(v) {}", "ORDER BY v {}"])
def test_first_place_is_looked_up_when_its_rank_is_not_shown(engine, ranking):
    script = "CREATE TABLE t (id TEXT PRIMARY KEY, v INTEGER); INSERT INTO t VALUES ('it''s', 1), ('b', {})"
    source = "(SELECT * FROM t UNION ALL SELECT * FROM t) t" if "SUM" in ranking else "t"
    sql = f"SELECT id FROM {source} {ranking} LIMIT 1".format(
        "DESC" if engine.name == "postgres" else ""
    )
    assert faults(engine.create(script.format(0)), sql) == []
    assert faults(engine.create(script.format("NULL")), sql) == [("null_first", "error")]


def test_data_stands_in_for_undeclared_keys(engine):
    script = "CREATE TABLE facts (k INTEGER, v INTEGER); CREATE TABLE kinds (k INTEGER, label TEXT); INSERT INTO facts VALUES (1, 5), (1, 5), (2, 7);"
    sql = "SELECT label, SUM(v) FROM facts JOIN kinds USING (k) GROUP BY 1"
    assert faults(engine.create(script + "INSERT INTO kinds VALUES (1, 'a'), (2, 'a')"), sql) == []
    assert faults(engine.create(script + "INSERT INTO kinds VALUES (1, 'a'), (1, 'a')"), sql) == [
        ("fan_out", "error")
    ]


def test_namesakes_that_a_group_merges(engine):
    database = engine.create(
        "CREATE TABLE shops (id INTEGER PRIMARY KEY, name TEXT); CREATE TABLE sales (shop INTEGER REFERENCES shops, v INTEGER);"
        "INSERT INTO shops VALUES (1, 'Central'), (2, 'Central'); INSERT INTO sales VALUES (1, 5), (2, 7)"
    )
    sql = "SELECT name, SUM(v) FROM shops JOIN sales ON shop = id GROUP BY "
    assert faults(database, sql + "name") == [("grouped_by_name", "warning")]
    assert faults(database, sql + "id, name") == []


@pytest.mark.parametrize(
    ("check", "sql"),
    [
        ("date_format", "SELECT strftime('%Y', american) FROM t"),
        ("date_format", "SELECT 1 FROM t WHERE american >= '2026-01-01'"),
        ("date_format", "SELECT date(seconds) FROM t"),
        ("date_boundary", "SELECT 1 FROM t WHERE day >= datetime('2026-03-31')"),
        ("text_number", "SELECT SUM(money) FROM t"),
        ("text_number", "SELECT 1 FROM t WHERE strftime('%Y', day) = 2026"),
        ("integer_division", "SELECT price / 4 + price / seconds FROM t"),
        (
            None,
            "SELECT date(seconds, 'unixepoch'), SUM(REPLACE(REPLACE(money, '$', ''), ',', '')), date(day) FROM t",
        ),
    ],
)
def test_sqlite_stored_forms(sqlite, check, sql):
    database = sqlite.create(
        "CREATE TABLE t (american TEXT, seconds INTEGER, day DATE, money TEXT, price NUMERIC(9,2));"
        "INSERT INTO t VALUES ('03/31/2026', 1767225600, '2026-03-31', '$1,200.50', 10.00)"
    )
    assert {name for name, _ in faults(database, sql)} == ({check} if check else set())


@pytest.mark.parametrize(
    ("check", "sql"),
    [
        ("empty_result", "SELECT id FROM orders WHERE id < 0"),
        ("duplicate_rows", "SELECT channel FROM orders"),
        ("tie_at_limit", "SELECT id FROM order_items ORDER BY quantity DESC LIMIT 1"),
        ("unknown_value", "SELECT COUNT(*) FROM customers WHERE country = 'Italy'"),
    ],
)
def test_notes_lower_confidence_but_not_the_grade(engine, check, sql):
    answer = run_sql(engine.shop, sql)
    assert [(f["check"], f["severity"]) for f in answer["findings"]] == [(check, "note")]
    assert answer["grade"] == "checked"
    assert answer["confidence"] < run_sql(engine.shop, "SELECT 1")["confidence"]


def test_another_case_among_many_values(engine):
    database = engine.create(
        "CREATE TABLE shops (city TEXT); INSERT INTO shops WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL "
        "SELECT i + 1 FROM n WHERE i < 30000) SELECT 'Town ' || i FROM n"
    )
    assert faults(database, "SELECT 1 FROM shops WHERE city = 'town 29999'") == [
        ("unknown_value", "error")
    ]


def test_postgres_forms(postgres):
    assert faults(postgres.shop, "SELECT 1 FROM customers WHERE tier = ANY (ARRAY['Gold'])") == [
        ("unknown_value", "error")
    ]
    assert faults(postgres.shop, "SELECT RANK() OVER (ORDER BY total_amount DESC) FROM orders") == [
        ("null_first", "error")
    ]


def test_price_added_for_each_sale_may_be_meant(engine):
    sql = "SELECT SUM(p.price) FROM order_items i JOIN products p ON p.id = i.product_id"
    assert faults(engine.shop, sql) == [("fan_out", "warning")]


def test_subquery_with_many_rows(sqlite):
    sql = "SELECT id FROM orders WHERE customer_id = (SELECT id FROM customers WHERE {})"
    assert faults(sqlite.shop, sql.format("tier = 'gold'")) == [("many_rows", "error")]
    assert faults(sqlite.shop, sql.format("id + 0 = 3")) == []


def test_findings_show_no_personal_value(engine):
    ((email,),) = engine.rows(engine.shop, "SELECT email FROM customers WHERE id = 1")
    answer = run_sql(engine.shop, f"SELECT id FROM customers WHERE email = '{email[:-1]}'")
    assert answer["findings"][0]["check"] == "unknown_value"
    assert email not in str(answer["findings"])
    hidden = run_sql(engine.shop, f"SELECT id FROM customers WHERE name = '{email}'", *SHOP_POLICY)
    assert "customers.email" not in str(hidden["findings"])


def test_probe_that_cannot_finish_is_not_a_pass(postgres):
    database = postgres.create(
        "CREATE VIEW slow AS SELECT n, 'v' || n AS label FROM (SELECT generate_series(1, 2000000000) AS n) s"
    )
    answer = run_sql(
        database, "SELECT n FROM slow WHERE label <> 'absent' LIMIT 1", "--timeout", "0.5"
    )
    assert (answer["rows"], answer["grade"]) == ([[1]], "unchecked")
    assert "could not finish" in answer["findings"][0]["message"]
    assert postgres_rows(
        database,
        "SELECT count(*) FROM pg_stat_activity WHERE query LIKE '%absent%' AND state = 'active'",
    ) == [(1,)]


MESSY = """
CREATE TABLE visits (id INTEGER PRIMARY KEY, city TEXT, grade TEXT, fee TEXT);
INSERT INTO visits VALUES (1, 'Leeds', 'a', '£9.99'), (2, 'leeds', 'A', '£1,200.00'),
                          (3, 'York', 'b', '£30.00'), (4, 'York ', 'b', NULL), (5, 'Hull', 'b', '');
"""


@pytest.mark.parametrize(
    ("rest", "expected"),
    [
        ("WHERE city = 'Leeds'", [("unknown_value", "error")]),
        ("WHERE city <> 'York'", [("unknown_value", "error")]),
        ("WHERE LOWER(city) = 'york'", [("unknown_value", "error")]),
        ("WHERE grade = 'a'", [("unknown_value", "warning")]),
        ("WHERE city = 'Hull'", []),
        ("WHERE city IN ('Leeds', 'leeds')", []),
        ("WHERE LOWER(city) = 'leeds'", []),
        ("WHERE LOWER(TRIM(city)) = 'york'", []),
        ("WHERE fee IS NOT NULL ORDER BY fee DESC LIMIT 1", [("text_number", "error")]),
    ],
)
def test_values_as_people_type_them(engine, rest, expected):
    assert faults(engine.create(MESSY), f"SELECT id FROM visits {rest}") == expected


def test_spellings_that_the_collation_merges_are_no_fault(sqlite):
    database = sqlite.create(MESSY.replace("city TEXT", "city TEXT COLLATE NOCASE"))
    assert faults(database, "SELECT id FROM visits WHERE city = 'leeds'") == []
