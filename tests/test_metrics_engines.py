"""Each engine's own ways of giving a wrong number, tried on them all."""

from decimal import Decimal

import pytest

from harness import document
from semantic import ask_shop, metric, plain, query, rows, write_model

LARGEST = 2**63 - 1


@pytest.fixture(scope="module")
def ledger(any_engine):
    return any_engine.create(
        "CREATE TABLE t (id INTEGER, tag TEXT, cents INTEGER, price NUMERIC(9,2), big BIGINT, paid BOOLEAN, fee TEXT, due DATE, seen TIMESTAMP);"
        "INSERT INTO t VALUES "
        f"(1, 'web', 1234, 0.01, {LARGEST}, TRUE, '0.125', '2026-01-31', '2026-01-31 23:59:59'), "
        f"(2, 'Web', 1, 0.02, {LARGEST}, FALSE, '1.5', '2026-03-01', '2026-02-01 00:00:00'), "
        "(3, 'web ', 7, 0.02, 1, TRUE, '', '2026-03-02', '2026-02-01 00:00:01'), "
        "(4, 'wéb', 900000000, NULL, 1, NULL, NULL, NULL, NULL);"
        "CREATE TABLE u (n INTEGER, tag TEXT); INSERT INTO u VALUES (5, 'App')"
    )


@pytest.mark.parametrize(
    ("calculation", "value"),
    [
        ("AVG(price)", 0.05 / 3),
        ("SUM(price) / COUNT(price)", 0.05 / 3),
        ("SUM(price) / 7.0", 0.05 / 7),
        ("COUNT(*) / SUM(cents)", 4 / 900001242),
        ("SUM(price / 7)", 0.05 / 7),
        ("SUM(cents / 100.0) WHERE id < 4", 12.42),
        ("SUM(CAST(price AS NUMERIC))", 0.05),
        ("SUM(CAST(cents AS REAL))", 900001242),
        ("SUM(fee)", 1.625),
        ("AVG(fee)", 0.8125),
        ("COUNT(*) WHERE paid = 1", 2),
        ("COUNT(*) WHERE paid = TRUE", 2),
        ("MAX(due - DATE '2026-01-31')", 30),
        ("COUNT(*) WHERE due + 1 = '2026-02-01'", 1),
        ("COUNT(*) WHERE COALESCE(due, '2099-01-01') > '2026-03-01'", 2),
        ('SUM("cents") WHERE "id" = 2', 1),
    ],
)
def test_calculation_loses_nothing(ledger, calculation, value):
    answer = query(ledger, *write_model(metric(calculation, table="t")), "m")
    assert answer["grade"] == "verified", answer
    assert float(answer["rows"][0][0]) == pytest.approx(value, rel=1e-7, abs=0)


def test_sum_past_the_largest_integer_is_exact_or_fails(any_engine, ledger):
    answer = query(ledger, *write_model(metric("SUM(t.big) + SUM(u.n)")), "m")
    if any_engine.name in ("sqlite", "trino"):
        assert "overflow" in answer["error"]["message"]
    else:
        assert Decimal(answer["rows"][0][0]) == 2 * LARGEST + 7


def test_texts_that_a_collation_equates_stay_apart(ledger):
    model = write_model(metric("SUM(t.id)"))
    groups = [("Web", 2), ("web", 1), ("web ", 3), ("wéb", 4)]
    assert sorted(rows(ledger, *model, "m", "--by", "tag")) == groups
    assert rows(ledger, *model, "m", "--where", "tag in (web, Web, 'web ', wéb)") == [(10,)]
    assert query(ledger, *model, "m", "--where", "tag = web")["rows"] == []


def test_value_that_only_a_collation_would_find_gives_no_number(ledger):
    answer = query(ledger, *write_model(metric("SUM(u.n)")), "m", "--where", "tag = app")
    assert (answer["grade"], answer["rows"]) == ("unchecked", [])


def test_period_takes_in_all_of_its_last_day(ledger):
    model = write_model(metric("SUM(t.id)", time="seen", table="t"))
    assert rows(ledger, *model, "m", "--period", "2026-01") == [(1,)]
    assert rows(ledger, *model, "m", "--where", "seen = 2026-02-01") == [(5,)]


def test_aggregate_that_takes_no_filter_has_its_own_rows(any_engine, ledger):
    if any_engine.name == "sqlite":
        pytest.skip("SQLite has no VAR_POP")
    metrics = [
        {"name": "spread", "calculation": "VAR_POP(t.id) WHERE t.id < 3"},
        {"name": "n", "calculation": "COUNT(t.id)"},
    ]
    assert rows(ledger, *write_model({"metrics": metrics}), "spread,n") == [(0.25, 4)]


def test_columns_are_named_as_in_the_model(any_engine):
    answer = ask_shop(any_engine.shop, "Revenue and refunds by month and channel in 2026")
    names = [column["name"] for column in answer["columns"]]
    assert names == ["month", "channel", "revenue", "refunded_amount"]


def test_single_precision_does_not_drift(any_engine):
    kind = "FLOAT" if any_engine.name == "mysql" else "REAL"
    database = any_engine.create(
        f"CREATE TABLE f (x {kind}); INSERT INTO f VALUES (16777216), (1), (1), (1)"
    )
    metrics = [{"name": f, "calculation": f"{f}(f.x)"} for f in ("sum", "avg")]
    assert rows(database, *write_model({"metrics": metrics}), "sum,avg") == [(16777219, 4194304.75)]


def test_star_without_keys_has_one_way_and_keeps_namesakes_apart(any_engine):
    database = any_engine.create(
        "CREATE TABLE people (id INTEGER, name TEXT); CREATE TABLE shops (id INTEGER);"
        "CREATE TABLE sales (id INTEGER, person INTEGER, shop INTEGER);"
        "CREATE TABLE visits (id INTEGER, person INTEGER, shop INTEGER);"
        "INSERT INTO people VALUES (1, 'Kim'), (2, 'Kim');"
        "INSERT INTO sales VALUES (1, 1, 1), (2, 2, 1), (3, 2, 1)"
    )
    joins = [
        {"left": facts, "right": table, "on": f"{facts}.{column} = {table}.id"}
        for facts in ("sales", "visits")
        for table, column in (("people", "person"), ("shops", "shop"))
    ]
    model = write_model(metric("COUNT(sales.id)") | {"joins": joins})
    assert rows(database, *model, "m", "--by", "name") == [("Kim", 2), ("Kim", 1)]


@pytest.mark.parametrize(
    "calculation", ["MAX(orders.ordered_at - CURRENT_DATE)", "MAX(0.5 + orders.ordered_at)"]
)
def test_arithmetic_on_the_digits_of_a_time_is_refused(mysql, calculation):
    listing = document("metrics", "list", "--db", mysql.shop, *write_model(metric(calculation)))
    assert "no translation for MySQL" in str(listing["items"])


def test_zero_date_is_no_day(mysql):
    database = mysql.create(
        "CREATE TABLE t (day DATE); INSERT INTO t VALUES ('0000-00-00'), ('2026-01-05'), ('2026-02-05')"
    )
    model = write_model(metric("COUNT(*)", table="t", time="day", cumulative="year"))
    answer = query(database, *model, "m", "--grain", "month", "--now", "2026-12-15")
    assert plain(answer["rows"]) == [("2026-01-01", 1), ("2026-02-01", 2)]


def test_most_periods_fit_where_there_is_no_values_list(mysql):
    model = write_model(metric("COUNT(orders.id)", time="orders.ordered_at", window="7 days"))
    period = ["--period", "2016-01-05 to 2026-12-15", "--now", "2026-12-15"]
    assert rows(mysql.shop, *model, "m", "--grain", "day", *period)[-1][0] == "2026-12-15"
