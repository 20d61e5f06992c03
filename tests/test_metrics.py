"""Definitions, and requests for them by name."""

import json
from datetime import UTC, datetime
from pathlib import Path

import pytest

from harness import SHOP, SHOP_POLICY, document, make_sqlite, querent, wait_until
from semantic import create_with_zones, metric, on_each_engine, plain, query, rows, write_model


def shop(engine, *arguments):
    return query(engine.shop, *SHOP_POLICY, *arguments)


@pytest.mark.parametrize(
    ("arguments", "code", "reason"),
    [
        (["revenue", "--by", "category"], "join", "more than once"),
        (["revenue", "--where", "method = card"], "join", "more than once"),
        (["refunds", "--by", "team"], "join", "two ways from refunds to employees"),
        (["takings", "--by", "status"], "unknown_name", "payments.status or orders.status"),
        (["takings,refunds", "--by", "status"], "unknown_name", "payments.status or"),
        (["revnue"], "unknown_name", "revenue"),
        (["revenue", "--by", "chanel"], "unknown_name", "channel"),
        (["revenue", "--by", "customers.email"], "unknown_name", "no column"),
        (["revenue", "--by", "annual_pay"], "unknown_name", "no column"),
        (["revenue", "--period", "soon"], "metric", "last month"),
        (["revenue", "--period", "2026 to 2025"], "metric", "period"),
        (["revenue", "--grain", "hour"], "metric", "grain"),
        (["revenue", "--where", "tier gold"], "metric", "tier = gold"),
        (["revenue", "--where", "shipping_fee > 1; DROP TABLE orders"], "metric", "a number"),
        (["revenue", "--where", "tier = golden"], None, "gold"),
        (["revenue", "--by", "tier", "--order", "channel"], "unknown_name", "not in the request"),
    ],
)
def test_request_that_cannot_be_met(sqlite, arguments, code, reason):
    answer = shop(sqlite, *arguments)
    assert answer["grade"] == "unchecked"
    assert code is None or (answer["error"]["code"], answer["exit"]) == (code, 5)
    assert reason in str([answer["error"], answer["findings"]])


@on_each_engine(
    ("arguments", "sql"),
    [
        (
            ["refunds", "--by", "approved_by.employees.title"],
            "SELECT title, SUM(amount) FROM refunds r LEFT JOIN employees e ON e.id = approved_by GROUP BY 1 ORDER BY 2 DESC",
        ),
        (
            ["orders", "--where", "tier = GOLD", "--where", "shipping_fee >= 4.5"],
            "SELECT COUNT(*) FROM orders o JOIN customers c ON c.id = customer_id WHERE tier = 'gold' AND shipping_fee >= 4.5",
        ),
        (
            ["orders", "--where", "customer = 'Emil O''Farrowen'"],
            "SELECT COUNT(*) FROM orders o JOIN customers c ON c.id = customer_id WHERE name = 'Emil O''Farrowen'",
        ),
        (
            ["orders", "--by", "channel", "--where", "orders > 200", "--order", "channel desc"],
            "SELECT channel, COUNT(*) FROM orders GROUP BY 1 HAVING COUNT(*) > 200 ORDER BY 1 DESC",
        ),
        (
            ["orders", "--by", "signed_up_on:year", "--where", "signed_up_on >= 2025-01-01"],
            "SELECT date(signed_up_on, 'start of year'), COUNT(*) FROM orders JOIN customers c ON c.id = customer_id WHERE signed_up_on >= '2025-01-01' GROUP BY 1",
        ),
        (
            ["orders", "--by", "team", "--limit", "1"],
            "SELECT department, COUNT(*) FROM orders JOIN employees e ON e.id = employee_id GROUP BY 1 ORDER BY 2 DESC LIMIT 1",
        ),
        (
            ["units", "--where", "stock_level < 20"],
            "SELECT SUM(quantity) FROM order_items JOIN products p ON p.id = product_id WHERE stock_level + 0 < 20",
        ),
    ],
)
def test_forms_of_request(any_engine, sqlite, arguments, sql):
    approval = {"left": "refunds", "right": "employees", "on": "approved_by = employees.id"}
    more = write_model({"joins": [approval]})  # Trino has no foreign keys
    assert rows(any_engine.shop, *SHOP_POLICY, *more, *arguments) == plain(
        sqlite.rows(sqlite.shop, sql)
    )


@pytest.mark.parametrize(
    ("words", "start", "end"),
    [
        ("yesterday", "2026-12-14", "2026-12-15"),
        ("this week", "2026-12-14", "2026-12-21"),
        ("last 30 days", "2026-11-15", "2026-12-15"),
        ("last 3 months", "2026-09-01", "2026-12-01"),
        ("QTD", "2026-10-01", "2026-12-16"),
        ("Q4", "2026-10-01", "2027-01-01"),
        ("2024-Q1", "2024-01-01", "2024-04-01"),
        ("february last year", "2025-02-01", "2025-03-01"),
        ("March to May 2025", "2025-03-01", "2025-06-01"),
        ("November to February 2026", "2025-11-01", "2026-03-01"),
        ("2025-12-31..2026-01", "2025-12-31", "2026-02-01"),
        ("since 2026-03-02", "2026-03-02", None),
        ("before 2026", None, "2026-01-01"),
    ],
)
def test_periods(sqlite, words, start, end):
    period = shop(sqlite, "orders", "--period", words)["interpretation"]["period"]
    assert period == {"start": start, "end_exclusive": end}


@pytest.mark.parametrize(
    ("model", "line", "cause"),
    [
        ("metrics:\n- name: m\n  calculation: SUM(orders.totl)", 3, "totl"),
        ("metrics:\n- name: m\n  calculation: COUNT(*)\n  table: ordrs", 2, "ordrs"),
        ("metrics:\n- name: m\n  calculation: SUM(orders.id)\n  time: orders.at", 4, "at"),
        (
            "metrics:\n- {name: a, calculation: SUM(orders.id)}\n- name: m\n  calculation: a - b",
            4,
            'no metric "b"',
        ),
        ("metrics:\n- {name: a, calculation: b + 1}\n- {name: b, calculation: a + 1}", 3, "itself"),
        (
            "metrics:\n- {name: a, calculation: SUM(orders.id)}\n- {name: A, calculation: SUM(orders.id)}",
            3,
            "already",
        ),
        ("metrics:\n- name: m\n  calculation: SUM(orders.id)\n  window: a while", 4, "7 days"),
        ("metrics:\n- name: m\n  calculation: SUM(orders.id)\n  offset: 1 year", 2, '"time"'),
        (
            "joins:\n- {left: orders, right: customers, on: orders.client = customers.id}",
            2,
            "client",
        ),
        ("joins:\n- {left: orders, right: clients, on: x}", 2, "clients"),
        (
            "joins:\n- {left: orders, right: customers, on: orders.id = customers.id, cardinality: few}",
            2,
            "many_to_one",
        ),
        ("time:\n  week_start: sunday\n  timezone: Mars/Base", 3, "Mars/Base"),
        ("time:\n  week_start: someday", 2, "monday"),
    ],
)
def test_fault_in_a_model_has_its_file_and_line(sqlite, model, line, cause):
    answer = document("metrics", "list", "--db", sqlite.shop, *write_model(model))
    assert answer["exit"] == 3
    assert f"model.yaml:{line}:" in answer["error"]["message"]
    assert cause in answer["error"]["message"]


@pytest.mark.parametrize(
    ("calculation", "reason"),
    [
        ("COUNT(orders.id) WHERE orders.ordered_at >= CURRENT_DATE - 90 days", "not SQL"),
        ("total money in", "not SQL"),
        ("TBD", "no aggregate"),
        ("AVG(orders.ordered_at)", "adds up dates"),
        ("MAX(EXTRACT(WEEK FROM orders.ordered_at))", "extract(week"),
        ("MAX(EXTRACT(DAY FROM CURRENT_TIMESTAMP - orders.ordered_at))", "no translation"),
        ("SUM(orders.total_amount) GROUP BY customer_id", "one expression"),
        ("SUM(orders.total_amount) / orders.id", "outside any aggregate"),
        ("SUM(orders.total_amount) WHERE order_items.quantity > 1", "more than once"),
        ("SUM(WIDTH_BUCKET(orders.id, 0, 9, 3))", "width_bucket"),
    ],
)
def test_calculation_that_only_guides_is_warned_of_once(sqlite, calculation, reason):
    arguments = ["--db", sqlite.shop, *write_model(metric(calculation))]
    first, second = (querent("sql", *arguments, "SELECT 1") for _ in range(2))
    assert (first.status, second.err) == (0, "")
    assert "model.yaml:3" in first.err
    assert reason in first.err.lower().replace("sql", "SQL")
    assert query(sqlite.shop, *arguments[2:], "m")["error"]["code"] == "metric"


@on_each_engine(
    ("calculation", "sql"),
    [
        (
            "SUM(IIF(Orders.Channel = 'web', IFNULL(orders.shipping_fee, 1), 0))",
            "SUM(IIF(channel = 'web', IFNULL(shipping_fee, 1), 0))",
        ),
        (
            "SUM(GREATEST(NVL(orders.shipping_fee, 0), 2)::numeric) WHERE orders.channel ILIKE 'W%'",
            "SUM(MAX(IFNULL(shipping_fee, 2), 2)) FILTER (WHERE channel = 'web')",
        ),
        (
            "COUNT(orders.id) WHERE orders.ordered_at >= CURRENT_DATE - INTERVAL '30 days'",
            "SUM(ordered_at >= '2026-11-15')",
        ),
        (
            "COUNT(orders.id) WHERE orders.ordered_at >= CURRENT_DATE - 30",
            "SUM(ordered_at >= '2026-11-15')",
        ),
        (
            "COUNT(orders.id) WHERE orders.ordered_at >= date('now', 'start of month', '-1 month')",
            "SUM(ordered_at >= '2026-11-01')",
        ),
        (
            "COUNT(DISTINCT DATE_TRUNC('month', orders.ordered_at))",
            "COUNT(DISTINCT SUBSTR(ordered_at, 1, 7))",
        ),
        (
            "COUNT(DISTINCT strftime('%Y-%m', orders.ordered_at)) WHERE EXTRACT(YEAR FROM orders.ordered_at) = 2025",
            "COUNT(DISTINCT SUBSTR(ordered_at, 1, 7)) FILTER (WHERE ordered_at LIKE '2025%')",
        ),
        (
            "MAX(CURRENT_DATE - orders.ordered_at::date)",
            "MAX(julianday('2026-12-15') - julianday(date(ordered_at)))",
        ),
        (
            "COUNT(orders.note) / COUNT(*) WHERE orders.channel = 'web' OR orders.channel = 'app'",
            "AVG(note IS NOT NULL) FILTER (WHERE channel <> 'marketplace')",
        ),
        (
            "SUM(orders.total_amount) - SUM(refunds.amount) WHERE orders.channel = 'web'",
            "SUM(total_amount) FILTER (WHERE channel = 'web') - (SELECT SUM(amount) FROM refunds JOIN orders o ON o.id = order_id WHERE channel = 'web')",
        ),
        (
            "COUNT(DISTINCT customers.id) WHERE orders.channel = 'app'",
            "COUNT(DISTINCT customer_id) FILTER (WHERE channel = 'app')",
        ),
        (
            "COUNT(orders.id) WHERE orders.id IN (SELECT order_id FROM refunds)",
            "SUM(id IN (SELECT order_id FROM refunds))",
        ),
        ("SUM(orders.channel = 'web')", "SUM(channel = 'web')"),
        ('SUM(COALESCE(orders."shipping_fee", 1))', "SUM(COALESCE(shipping_fee, 1))"),
        (
            "COUNT_IF(orders.channel || orders.status = 'webpending')",
            "SUM(channel = 'web' AND status = 'pending')",
        ),
        (
            "COUNT(orders.id) WHERE orders.ordered_at BETWEEN '2026-02-01' AND '2026-03-01 12:00:00'",
            "SUM(ordered_at BETWEEN '2026-02-01' AND '2026-03-01 12:00:00')",
        ),
        (
            "COUNT(orders.id) WHERE orders.ordered_at >= CURDATE() - INTERVAL 2 WEEK",
            "SUM(ordered_at >= '2026-12-01')",
        ),
        (
            "SUM(IFF(DATE_FORMAT(orders.ordered_at, '%m') = '03' AND strftime('%w', orders.ordered_at) = '0', DAY(orders.ordered_at), 0))",
            "SUM(IIF(strftime('%m%w', ordered_at) = '030', strftime('%d', ordered_at), 0))",
        ),
        (
            "AVG(julianday('now') - julianday(orders.ordered_at))",
            "AVG(julianday('2026-12-15') - julianday(ordered_at))",
        ),
    ],
)
def test_calculation_means_the_same_on_each_engine(any_engine, sqlite, calculation, sql):
    options = [*SHOP_POLICY, *write_model(metric(calculation))]
    assert rows(any_engine.shop, *options, "m") == plain(
        sqlite.rows(sqlite.shop, f"SELECT {sql} FROM orders")
    )


# The comment keeps MySQL's type from being taken for the standard one, which is its DATETIME.
ZONED_TYPES = {"mysql": "TIMESTAMP -- zoned\n", "trino": "TIMESTAMP WITH TIME ZONE"}


def monthly(engine, kind, values, **time):
    listed = ", ".join(f"({value})" for value in values)
    kind = ZONED_TYPES.get(engine.name, kind) if kind == "TIMESTAMPTZ" else kind
    database = create_with_zones(
        engine, f"CREATE TABLE t (stamp {kind}); INSERT INTO t VALUES {listed}"
    )
    model = metric("COUNT(*)", table="t", time="stamp") | ({"time": time} if time else {})
    return query(database, *write_model(model), "m", "--grain", "month", "--period", "2026")


@on_each_engine(
    ("kind", "values"),
    [
        ("TEXT", ["'2026-03-31'", "'2026-04-01T00:00:00'", "'2026-04-30 23:59'", "''", "NULL"]),
        ("TEXT", ["'03/31/2026'", "'4/1/2026'", "'04/02/2026 10:00'", "'12/31/2025'"]),
        ("TEXT", ["'31/03/2026'", "'01/04/2026'", "'02/04/2026'"]),
        (
            "TEXT",
            [
                "'2026-04-01T01:00:00+02:00'",
                "'2026-04-01T00:00:00Z'",
                "'2026-03-31T23:00:00-05:00'",
            ],
        ),
        ("BIGINT", ["1775001599", "1775001600", "1775001601", "0"]),
        ("TEXT", ["'1775001599'", "'1775001600'", "'1775001601'"]),
        ("BIGINT", ["1775001599999", "1775001600000", "1775001600001"]),
        ("INTEGER", ["20260331", "20260401", "20260430"]),
    ],
)
def test_stored_forms_of_dates(any_engine, kind, values):
    assert monthly(any_engine, kind, values)["rows"] == [["2026-03-01", 1], ["2026-04-01", 2]]


@on_each_engine(
    ("kind", "values"),
    [
        (
            "TIMESTAMPTZ",
            [
                "'2026-04-01 06:59:59+09:00'",
                "'2026-03-31 17:00:00-05:00'",
                "'2025-12-31 23:00:00+00:00'",
                "'2025-12-31 22:59:59+00:00'",
            ],
        ),
        (
            "TEXT",
            [
                "'2026-03-31T23:29:59+01:30'",
                "'2026-03-31T16:30:00.5-05:30'",
                "'2025-12-31T23:00:00Z'",
                "'2026-01-01 00:59:59+02:00'",
            ],
        ),
        ("BIGINT", ["1774994399", "1774994400", "1767222000", "1767221999"]),
    ],
)
def test_instants_fall_on_local_days(any_engine, kind, values):
    if (any_engine.name, kind) == ("mysql", "TIMESTAMPTZ"):  # MariaDB takes no offset
        values = [f"'{datetime.fromisoformat(v[1:-1]).astimezone(UTC):%F %T}'" for v in values]
    answer = monthly(any_engine, kind, values, timezone="Europe/Berlin")
    assert answer["rows"] == [["2026-01-01", 1], ["2026-03-01", 1], ["2026-04-01", 1]]
    assert answer["interpretation"]["time_zone"] == "Europe/Berlin"


@on_each_engine(
    ("values", "cause"),
    [
        (["'03/04/2026'", "'05/06/2026'"], "day or the month"),
        (["'03/24/2026'", "'24/03/2026'"], "MM/DD/YYYY, and DD/MM/YYYY"),
        (["'2026-03-01'"] * 3000 + ["'03/24/2026'"], "dates, and MM/DD/YYYY"),
        (["'2026-03-01'", "'soon'"], "no date"),
    ],
)
def test_mixed_or_ambiguous_dates_are_refused_by_name(any_engine, values, cause):
    message = monthly(any_engine, "TEXT", values)["error"]["message"]
    assert "t.stamp" in message.lower()
    assert cause in message


@on_each_engine(
    ("values", "total"),
    [
        (["$1,200.50", "-$0.50", " $7 ", ""], 1207),
        (["10", "9.5"], 19.5),
        (["1.234,50"], None),
        (["12,50"], None),
        (["$1", "€1"], None),
        (["1", "n/a"], None),
    ],
)
def test_amounts_kept_as_text(any_engine, values, total):
    listed = ", ".join(f"('{value}')" for value in values)
    database = any_engine.create(f"CREATE TABLE t (paid TEXT); INSERT INTO t VALUES {listed}")
    answer = query(database, *write_model(metric("SUM(t.paid)")), "m")
    assert plain(answer["rows"]) == ([(total,)] if total else [])
    assert total or "t.paid" in answer["error"]["message"].lower()


@on_each_engine(
    ("join", "kinds", "outcome"),
    [
        ({}, "(2, 'b')", None),
        ({}, "(1, 'b')", "more than once"),
        ({"cardinality": "many_to_one"}, "(1, 'b')", "more than once"),
        ({"status": "inferred"}, "(2, 'b')", "confirmed"),
    ],
)
def test_join_without_keys_is_proved_on_the_data(any_engine, join, kinds, outcome):
    database = any_engine.create(
        f"CREATE TABLE facts (k INTEGER); CREATE TABLE kinds (k INTEGER, label TEXT); INSERT INTO facts VALUES (1), (1), (3); INSERT INTO kinds VALUES (1, 'a'), {kinds}"
    )
    joins = [
        {"left": "facts", "right": "kinds", "on": "kinds.k = facts.k", "type": "INNER JOIN"} | join
    ]
    answer = query(
        database,
        *write_model(metric("COUNT(*)", table="facts") | {"joins": joins}),
        "m",
        "--by",
        "label",
    )
    assert answer["rows"] == ([] if outcome else [["a", 2], [None, 1]])
    assert not outcome or outcome in str(answer["error"])


@on_each_engine(
    ("calculation", "value"),
    [
        ("SUM(CASE WHEN v.id = 1 THEN v.paid ELSE 0 END)", 1200.5),
        ("MAX(v.paid)", 1200.5),
        ("MAX(v.day)", "2026-01-31"),
        ("MAX(v.kind)", "b"),
        ("COUNT(*) WHERE v.day >= '2026-01-01'", 1),
        ("COUNT(*) WHERE EXTRACT(MONTH FROM v.began) = 2", 1),
        ("COUNT(*) WHERE v.began < '2026-03-01'", 1),
        ("SUM(EXTRACT(EPOCH FROM v.ended - v.began))", 5400),
        ("SUM(v.price::int)", 4),
        ("MAX((DATE '2026-01-31' + INTERVAL '1 month')::date) WHERE v.id = 1", "2026-02-28"),
    ],
)
def test_calculation_reads_columns_as_they_are_stored(any_engine, calculation, value):
    database = create_with_zones(
        any_engine,
        "CREATE TABLE v (id INTEGER, kind TEXT, paid TEXT, price NUMERIC(9,2), day TEXT, began TIMESTAMP, ended TIMESTAMP); INSERT INTO v VALUES "
        "(1, 'a', '$1,200.50', 2.5, '01/31/2026', '2026-03-01 03:00:00', '2026-03-01 04:00:00'), "
        "(2, 'b', '$900', 1, '12/15/2025', '2026-03-09 12:00:00', '2026-03-09 12:30:00')",
    )
    model = metric(calculation, table="v") | {
        "time": {"timezone": "America/New_York", "stored_as": "utc"}
    }
    assert rows(database, *write_model(model), "m") == [(value,)]


@on_each_engine(
    ("on", "key", "answered"), [("", "doc", False), (" AND h.is_current = 1", None, True)]
)
def test_claimed_key_or_narrowed_join_is_proved_too(any_engine, on, key, answered):
    database = any_engine.create(
        "CREATE TABLE v (doc INTEGER); CREATE TABLE h (doc INTEGER, ward TEXT, is_current INTEGER);"
        "INSERT INTO v VALUES (1), (1); INSERT INTO h VALUES (1, 'old', 0), (1, 'new', 1)"
    )
    model = metric("COUNT(*)", table="v") | {
        "joins": [{"left": "v", "right": "h", "on": "v.doc = h.doc" + on}],
        "tables": [{"name": "h"} | ({"primary_key": key} if key else {})],
    }
    assert query(database, *write_model(model), "m", "--by", "ward")["rows"] == (
        [["new", 2]] if answered else []
    )


def test_what_looks_back_is_split_only_by_its_own_time(sqlite):
    more = write_model(
        {"metrics": [{"name": "so_far", "calculation": "revenue", "cumulative": "year"}]}
    )
    request = [*more, "so_far", "--period", "2025-03"]
    assert (
        shop(sqlite, *request, "--by", "ordered_at:month")["rows"]
        == shop(sqlite, *request, "--grain", "month")["rows"]
    )
    assert (
        "Give a period"
        in shop(sqlite, *request, "--where", "ordered_at >= 2025-03-01")["error"]["hint"]
    )


def test_form_is_remembered_until_the_file_changes(sqlite):
    database = sqlite.create(
        "CREATE TABLE t AS WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 300000) "
        "SELECT '2026-01-05' AS at FROM n"
    )
    request = [*write_model(metric("COUNT(*)", table="t", time="at")), "m", "--period", "2026"]
    wait_until(lambda: query(database, *request) and list(Path("home/cache/scans").glob("*")))
    remembered = query(database, *request)
    assert remembered["rows"] == [[300000]]
    assert (
        remembered["receipt"]["statements"]
        < query(make_sqlite(database, "CREATE TABLE u (a)"), *request)["receipt"]["statements"]
    )
    make_sqlite(database, "UPDATE t SET at = '01/25/2026' WHERE rowid = 200000")
    assert "MM/DD/YYYY" in query(database, *request)["error"]["message"]


def test_what_looks_back_stops_at_today(any_engine, sqlite):
    more = write_model(
        {"metrics": [{"name": "before", "calculation": "order_count", "offset": "1 month"}]}
    )
    ((before,),) = sqlite.rows(
        sqlite.shop,
        "SELECT COUNT(*) FROM orders WHERE ordered_at >= '2026-11-01' AND ordered_at < '2026-11-16'",
    )
    assert shop(any_engine, *more, "before", "--period", "this month")["rows"] == [[before]]
    assert shop(any_engine, *more, "before", "--grain", "month")["rows"][-1] == [
        "2026-12-01",
        before,
    ]
    assert "Give a period" in shop(any_engine, *more, "before")["error"]["hint"]


def test_hidden_metric_is_neither_listed_nor_computed(sqlite):
    hidden = [
        {"name": "payroll", "calculation": "SUM(salaries.annual_pay)"},
        {"name": "margin", "calculation": "revenue - payroll"},
        {"name": "reachable", "calculation": "COUNT(email)", "table": "customers"},
    ]
    more = write_model({"metrics": hidden})
    listing = document("metrics", "list", "--db", sqlite.shop, *SHOP_POLICY, *more)
    assert [item["name"] for item in listing["items"]][-1] == "refunded_amount"
    assert "employees.department" not in listing["items"][-1]["dimensions"]
    assert "email" not in json.dumps(listing)
    assert shop(sqlite, *more, "margin")["error"]["code"] == "unknown_name"


def test_names_that_need_quotes_or_clash(any_engine):
    database = any_engine.create(
        'CREATE TABLE "Order" ("group" TEXT, month DATE, "Sum" INTEGER); INSERT INTO "Order" VALUES (\'a\', \'2026-01-09\', 2)'
    )
    model = {
        "metrics": [
            {"name": "group", "calculation": 'SUM("Order"."Sum")', "time": '"Order".month'},
            {"name": "Net é", "calculation": '"group"', "cumulative": "all"},
        ]
    }
    assert rows(database, *write_model(model), "group,net é", "--by", "month,Order.group") == [
        ("2026-01-01", "a", 2, 2)
    ]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("'", "''").replace('"', "'").encode(),
        lambda text: (
            text.replace('calculation: "', "calculation: >\n      ")
            .replace("'\"\n", "'\n")
            .replace(')"\n', ")\n")
            .encode()
        ),
    ],
)
def test_model_as_editors_save_it(sqlite, save):
    Path("saved.yaml").write_bytes(save((SHOP / "model.yaml").read_text()))
    request = ["revenue,units", "--by", "loyalty level", "--period", "2025"]
    assert rows(sqlite.shop, "--semantic", "saved.yaml", *request) == rows(
        sqlite.shop, *SHOP_POLICY, *request
    )
