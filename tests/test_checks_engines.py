"""The checks, the comparison of paths and `init` on DuckDB, MySQL, Trino and Snowflake."""

import pytest

from harness import SHOP, SHOP_POLICY, document, read_lines, run_sql
from scripted_model import act
from test_checks import JOINED, faults
from test_init import columns, init, joins
from test_paths import script


@pytest.fixture(scope="session", params=["duckdb", "mysql", "trino", "snowflake"])
def newer(request):
    return request.getfixturevalue(request.param)


def on(*names):
    return pytest.mark.parametrize("newer", names, indirect=True)


# Which traps are traps there: those of which engine, but for which check.
LIKENESS = {
    "mysql": ("sqlite", "integer_division"),
    "snowflake": ("postgres", "integer_division"),
    "trino": ("postgres", "null_first"),
}
# MySQL reserves the word "lines", and ignores case.
NO_TRAP = {"mysql": {4, 12, 15, 16}}


def portable_traps():
    for name, (like, spared) in LIKENESS.items():
        seen = set()
        for number, case in enumerate(read_lines(SHOP / "traps.jsonl"), 1):
            is_trap = like in case["engines"] and case["check"] != spared
            # The stand-in is slow, so it gets one of each kind.
            if is_trap and number not in NO_TRAP.get(name, ()) and case["check"] not in seen:
                seen |= {case["check"]} if name == "snowflake" else set()
                yield pytest.param(name, case, id=f"{case['id']}:{name}")


@pytest.mark.parametrize(("newer", "case"), list(portable_traps()), indirect=["newer"])
def test_trap(newer, case):
    has_no_keys = newer.name == "trino" and case["check"] == "join_key"
    expected = (case["check"], "warning" if has_no_keys else "error")
    assert expected in faults(newer.shop, case["wrong_sql"], *SHOP_POLICY)
    right = case["right_sql"].replace("1.0", "1e0" if newer.name == "trino" else "1.0")
    assert faults(newer.shop, right, *SHOP_POLICY) == []


FOR_EACH = "SELECT c.id, (SELECT {} WHERE o.customer_id = c.id) AS v FROM customers c"
NEWEST = "QUALIFY ROW_NUMBER() OVER (PARTITION BY order_id ORDER BY id DESC) = 1"
FORMS = [
    ("mysql trino snowflake", "fan_out", FOR_EACH.format(f"SUM(o.total_amount) {JOINED}")),
    ("mysql trino snowflake", None, FOR_EACH.format(f"SUM(i.quantity) {JOINED}")),
    (
        "mysql",
        "not_in_null",
        "SELECT id FROM customers c WHERE 1 NOT IN (SELECT employee_id FROM orders o WHERE o.customer_id = c.id)",
    ),
    (
        "mysql",
        "not_in_null",
        "WITH o AS (SELECT * FROM orders) SELECT id FROM customers WHERE id NOT IN (SELECT id FROM o UNION SELECT customer_id FROM o)",
    ),
    (
        "duckdb snowflake",
        None,
        f"SELECT SUM(o.total_amount) FROM orders o JOIN (SELECT * FROM payments {NEWEST}) p ON p.order_id = o.id",
    ),
    ("duckdb", "unknown_value", f"SELECT id FROM payments {NEWEST} AND method = 'Card'"),
    (
        "snowflake",
        "null_first",
        "SELECT id FROM orders QUALIFY RANK() OVER (ORDER BY total_amount DESC) = 1",
    ),
    ("duckdb", None, "SELECT SUM(x) FROM orders o, UNNEST([o.id, 1]) AS t (x)"),
    ("trino", None, "SELECT SUM(x) FROM orders o CROSS JOIN UNNEST(ARRAY[o.id, 1]) AS t (x)"),
    ("duckdb", None, "SELECT LIST_FILTER([ordered_at], LAMBDA t: t <= '2026-03-31') FROM orders"),
    ("trino", None, "SELECT TRANSFORM(ARRAY[id], x -> id / 7 + x) FROM orders"),
    ("trino", "fan_out", f"SELECT SUM(DISTINCT o.shipping_fee) {JOINED}"),
    ("duckdb mysql snowflake", None, "SELECT COUNT(note) / COUNT(*) FROM orders"),
    ("trino", "rounded_number", "SELECT 1.0 * COUNT(note) / COUNT(*) FROM orders"),
    ("trino", "rounded_number", "SELECT ROUND(AVG(total_amount), 4) FROM orders"),
    ("trino", None, "SELECT AVG(total_amount), 1e0 * COUNT(note) / COUNT(*) FROM orders"),
    ("mysql trino snowflake", "rounded_number", "SELECT CAST(price AS DECIMAL) FROM products"),
    ("mysql", None, "SELECT CAST(stock_level AS DECIMAL) FROM products"),
    ("mysql", None, "SELECT COUNT(*) FROM products WHERE stock_level < 50"),
    ("mysql", "date_arithmetic", "SELECT CURRENT_DATE - refunded_on FROM refunds"),
    ("mysql", "date_arithmetic", "SELECT id FROM refunds WHERE refunded_on > CURRENT_DATE - 7"),
    ("mysql", None, "SELECT id FROM refunds WHERE refunded_on > CURRENT_DATE - INTERVAL 30 DAY"),
    ("mysql", "date_arithmetic", "SELECT CONVERT_TZ(paid_at, 'UTC', 'No/Where') FROM payments"),
    ("mysql", None, "SELECT CONVERT_TZ(paid_at, '+00:00', '+01:00') FROM payments"),
    ("mysql", "ungrouped_column", "SELECT name, MAX(price) FROM products"),
    ("mysql", None, "SELECT id FROM customers WHERE country RLIKE '^Ger'"),
    (
        "mysql",
        None,
        "SELECT YEAR(ordered_at) AS y FROM orders GROUP BY y HAVING y > 2025 ORDER BY SUM(total_amount) LIMIT 1",
    ),
]


@pytest.mark.parametrize(
    ("newer", "check", "sql"),
    [(name, check, sql) for names, check, sql in FORMS for name in names.split()],
    indirect=["newer"],
)
def test_forms_of_each_engine(newer, check, sql):
    assert faults(newer.shop, sql, *SHOP_POLICY) == ([(check, "error")] if check else [])


@on("mysql")
def test_fault_under_a_correlation_that_no_probe_can_follow_is_unconfirmed(newer):
    sql = "SELECT (SELECT SUM({}) " + JOINED + " WHERE o.id < c.id) FROM customers c"
    (finding,) = run_sql(newer.shop, sql.format("o.total_amount"))["findings"][:1]
    assert (finding["severity"], "could not finish" in finding["message"]) == ("warning", True)


@pytest.mark.parametrize(
    ("newer", "sql", "hint"),
    [
        ("mysql", "SELECT id FROM products ORDER BY unit_cost LIMIT 1", "unit_cost IS NULL"),
        ("mysql", "SELECT MAX(stock_level) FROM products", "AS DECIMAL(38, 10)"),
        (
            "trino",
            "SELECT id FROM orders WHERE ordered_at = DATE '2026-11-30'",
            "DATE '2026-12-01'",
        ),
        ("trino", "SELECT COUNT(note) / COUNT(*) FROM orders", "AS DOUBLE"),
    ],
    indirect=["newer"],
)
def test_hints_are_in_the_engines_own_sql(newer, sql, hint):
    assert hint in run_sql(newer.shop, sql)["findings"][0]["hint"]


@on("postgres", "duckdb", "mysql", "trino")
def test_dates_kept_as_text(newer):
    database = newer.create(
        "CREATE TABLE t (american TEXT, iso TEXT); INSERT INTO t VALUES ('03/31/2026', '2026-03-31 09:30:00')"
    )
    sql = "SELECT COUNT(*) FROM t WHERE american >= '2026-01-01' OR iso <= '2026-03-31'"
    assert faults(database, sql) == [("date_format", "error"), ("date_boundary", "error")]


def test_try_cast_that_drops_amounts(duckdb):
    database = duckdb.create("CREATE TABLE t (fee TEXT); INSERT INTO t VALUES ('$1,200'), ('5')")
    sql = "SELECT SUM(TRY_CAST(fee AS DOUBLE)) FROM t"
    assert faults(database, sql) == [("text_number", "error")]


def test_enum_of_numbers(mysql):
    database = mysql.create("CREATE TABLE t (size ENUM('5', '10')); INSERT INTO t VALUES ('10')")
    assert faults(database, "SELECT SUM(size) FROM t") == [("text_number", "error")]
    assert faults(database, "SELECT SUM(CAST(CAST(size AS CHAR) AS DECIMAL(9, 2))) FROM t") == []


def test_ask_looks_repairs_and_compares(newer, model):
    average = "SELECT AVG({}) AS mean FROM orders WHERE status = '{}'"
    script(
        model,
        [
            act("look", "SELECT DISTINCT status FROM orders"),
            average.format("total_amount", "compleeted"),
            average.format("total_amount", "completed"),
        ],
        average.format("CAST(total_amount AS DOUBLE)", "completed"),
    )
    question = "What is the average completed order worth?"
    answer = document("ask", "--db", newer.shop, *model.options(), "--no-summary", question)
    assert (answer["status"], answer["grade"]) == ("answered", "checked")
    assert "'app', 'marketplace', 'web'" in model.requests[0].text
    told = [request.last_message for request in model.requests]
    assert any("cancelled" in text and "Result:" in text for text in told)
    assert any("which is close" in text for text in told)


@on("postgres", "duckdb", "mysql", "trino")
def test_an_engines_error_gives_the_model_no_stored_value(newer, model):
    look = act("look", "SELECT CAST(name AS INTEGER) FROM customers WHERE id = 1")
    model.will_say(look, "SELECT 1")
    document("ask", "--db", newer.shop, *model.one_dialogue(), "How many?")
    ((name,),) = newer.rows(newer.shop, "SELECT name FROM customers WHERE id = 1")
    assert "did not work" in model.requests[1].last_message
    assert name not in model.requests[1].text


def test_reply_that_starts_with_from(duckdb, model):
    model.will_say("Here it is:\n```\nFROM refunds SELECT COUNT(*)\n```")
    answer = document("ask", "--db", duckdb.shop, *model.one_dialogue(), "How many refunds?")
    assert answer["rows"] == [list(duckdb.rows(duckdb.shop, "SELECT COUNT(*) FROM refunds")[0])]


def test_init(newer):
    assert "not all" not in init(newer.shop).lower()
    found = {name.lower(): column for name, column in columns().items()}
    assert found["orders.channel"]["values"] == ["app", "marketplace", "web"]
    assert found["customers.email"]["sensitive"]
    assert found["customers.name"]["values"] == []
    links = {on.lower(): kind for on, (kind, _) in joins().items()}
    assert links["orders.customer_id = customers.id"] == "many_to_one"
    assert links["customer_tags.customer_id = customers.id"] == "many_to_one"


@pytest.mark.parametrize(
    ("newer", "value"),
    [
        ("duckdb", "{'to': 'ada@example.com'}"),
        ("trino", "CAST(ROW('ada@example.com') AS ROW(x VARCHAR))"),
    ],
    indirect=["newer"],
)
def test_init_finds_contacts_in_a_struct(newer, value):
    init(newer.create(f"CREATE TABLE t AS SELECT 1 AS n, {value} AS payload"))
    assert columns()["t.payload"]["sensitive"]
