"""Facts: what they say, what they refuse to say, and that each can be recomputed."""

import random
from fractions import Fraction
from statistics import linear_regression, median

import pytest

from explaining import BY_BOTH, BY_MONTH, BY_REGION, SALES, explain


@pytest.fixture(scope="module")
def sales(engine):
    return engine.create(SALES)


def recompute(fact, rows):
    calculation = fact["calculation"]
    cells = {
        name: [Fraction(str(rows[row][calculation["column"]])) for row in calculation[name]]
        for name in "ab"
        if name in calculation
    }
    functions = {
        "count": len,
        "median": median,
        "mad": lambda b: median(abs(value - median(b)) for value in b),
        "slope": lambda x, a: linear_regression(x, [float(value) for value in a]).slope,
    }
    return eval(
        calculation["formula"], functions | cells | {"x": calculation.get("x"), "rows": rows}
    )


@pytest.fixture
def facts(model):
    """The facts of a query by kind, each checked against its own calculation."""

    def facts_of(database, sql, *options):
        answer = explain(database, model, sql, "", "--no-summary", *options, command="analyze")
        by_kind = {}
        for fact in answer["facts"]:
            value, again = fact["value"], recompute(fact, answer["rows"])
            if isinstance(value, str):
                assert Fraction(value) == again, fact
            else:
                assert value == pytest.approx(float(again), rel=1e-9, abs=1e-9), fact
            by_kind.setdefault(fact["kind"], []).append(fact)
        return by_kind

    return facts_of


def sentence(found, kind):
    return found[kind][0]["sentence"]


def listed(*rows, columns="label, n"):
    """A query that sums its last column by the others."""
    *keys, last = columns.split(", ")
    values = ", ".join(f"({row})" for row in rows)
    keys = ", ".join(keys)
    return (
        f"WITH t ({columns}) AS (VALUES {values}) "
        f"SELECT {keys}, SUM({last}) AS {last} FROM t GROUP BY {keys} ORDER BY {keys}"
    )


def test_groups(sales, facts):
    found = facts(sales, BY_REGION)
    assert found["total"][0]["value"] == "1615.30"
    assert sentence(found, "highest") == "The highest revenue is 1,000.30, for North."
    assert sentence(found, "lowest") == "The lowest revenue is 20.00, for Far."
    assert sentence(found, "share") == "The share of North in the revenue is 61.9%."
    assert "North, South and East" in sentence(found, "concentration")
    assert "(no region) is 5.00" in sentence(found, "unlabelled")
    assert "a tie for Île Ouest and Far" in found["lowest"][1]["sentence"]


def test_an_unfinished_period_is_no_drop(sales, facts):
    found = facts(sales, BY_MONTH)
    assert sentence(found, "change") == "From 2026-10 to 2026-11, the revenue rose by 455.00."
    assert "2026-08" in sentence(found, "lowest")
    assert "2026-12 is 10.00 so far" in sentence(found, "unfinished")
    assert "trended up" in sentence(found, "trend")
    later = facts(sales, BY_MONTH, "--now", "2027-01-01")
    assert sentence(later, "change") == "From 2026-11 to 2026-12, the revenue fell by 845.00."
    assert "no clear trend" in sentence(later, "trend")
    assert "unfinished" not in later


@pytest.mark.parametrize(
    ("name", "periods", "shown"),
    [
        ("year", ["2024", "2025", "2026"], "2024 to 2025"),
        ("p", ["'2024-01-01'", "'2025-01-01'", "'2026-01-01'"], "2024 to 2025"),
        ("p", ["'2026-Q2'", "'2026-Q3'", "'2026-Q4'"], "2026-Q2 to 2026-Q3"),
        ("p", ["'2026-04-01'", "'2026-07-01'", "'2026-10-01'"], "2026-Q2 to 2026-Q3"),
        ("p", ["'2026-10-01'", "'2026-11-01'", "'2026-12-01'"], "2026-10 to 2026-11"),
        ("p", ["'2026-10-31'", "'2026-11-30'", "'2026-12-31'"], "2026-10 to 2026-11"),
        ("p", ["'2026-06-30'", "'2026-09-30'", "'2026-12-31'"], "2026-Q2 to 2026-Q3"),
        ("month", ["'2026-10-02'", "'2026-11-05'", "'2026-12-01'"], "2026-10-02 to 2026-11-05"),
        ("week_end", ["'2026-12-06'", "'2026-12-13'", "'2026-12-20'"], "2026-12-06 to 2026-12-13"),
        ("week", ["'2026-49'", "'2026-50'", "'2026-51'"], "2026-W49 to 2026-W50"),
        ("p", ["'10/2026'", "'11/2026'", "'12/2026'"], "10/2026 to 11/2026"),
        ("p", ["'Q2 2026'", "'Q3 2026'", "'Q4 2026'"], "Q2 2026 to Q3 2026"),
        ("p", ["'2026-W49'", "'2026-W50'", "'2026-W51'"], "2026-W49 to 2026-W50"),
        ("p", ["'2026-11-30'", "'2026-12-07'", "'2026-12-14'"], "2026-11-30 to 2026-12-07"),
        ("p", ["'2026-12-13'", "'2026-12-14'", "'2026-12-15'"], "2026-12-13 to 2026-12-14"),
    ],
)
def test_grains(sales, facts, name, periods, shown):
    rows = [f"{period}, {n}" for period, n in zip(periods, (10, 15, 1), strict=True)]
    found = facts(sales, listed(*rows, columns=f"{name}, n"))
    assert sentence(found, "change_percent") == f"From {shown}, the n rose by 50.0%."
    assert found["unfinished"][0]["rows"] == [2]


def test_each_engines_own_months(engine, sales, facts):
    month = {
        "sqlite": "date(sold_on, 'start of month')",
        "postgres": "date_trunc('month', sold_on)",
    }
    found = facts(sales, f"SELECT {month[engine.name]} AS m, COUNT(*) AS n FROM sales GROUP BY 1")
    assert sentence(found, "change") == "From 2026-10 to 2026-11, the n rose by 1."


COUNTED = "SELECT {} AS p, COUNT(*) AS n FROM sales GROUP BY {} ORDER BY MIN(sold_on)"


def test_months_that_are_not_called_by_their_first_day(engine, sales, facts):
    labels = {
        "sqlite": ["date(sold_on, 'start of month', '+1 month', '-1 day')"],
        "postgres": [
            "(date_trunc('month', sold_on) + interval '1 month -1 day')::date",
            "to_char(sold_on, 'Mon YYYY')",
            "to_char(sold_on, 'Month YYYY')",
        ],
    }
    queries = [COUNTED.format(label, 1) for label in labels[engine.name]]
    for sql in [*queries, COUNTED.format("MIN(sold_on)", "month")]:
        found = facts(sales, sql)
        assert "gap" not in found
        assert found["unfinished"][0]["rows"] == [4]
        assert found["change"][0]["rows"] == [2, 3]
        assert 4 not in found["lowest"][0]["rows"]


def test_weeks_by_their_first_or_last_day(engine, sales, facts):
    labels = {
        "sqlite": ["date(sold_on, 'weekday 0')", "date(sold_on, 'weekday 0', '-6 days')"],
        "postgres": [
            "date_trunc('week', sold_on)::date + 6",
            "date_trunc('week', sold_on) + interval '6 days'",
            "date_trunc('week', sold_on) + interval '1 week' - interval '1 day'",
            "date_trunc('week', sold_on)",
        ],
    }
    for label in labels[engine.name]:
        sql = COUNTED.format(label, 1)
        assert "unfinished" in facts(sales, sql, "--now", "2026-12-06")
        assert "unfinished" not in facts(sales, sql, "--now", "2026-12-07")


def test_dates_of_no_sure_grain_have_no_gaps_and_no_drop(sales, facts):
    sql = listed("'2026-11-01', 9", "'2026-11-16', 8", "'2026-12-01', 9", "'2026-12-11', 1")
    found = facts(sales, sql)
    assert "highest" in found
    assert not {"gap", "change", "overall_change", "trend", "lowest", "unfinished"} & set(found)
    assert "lowest" in facts(sales, sql, "--now", "2027-06-01")


def test_the_present_month_without_its_year_is_not_the_lowest(sales, facts):
    assert "lowest" not in facts(sales, listed("10, 5", "11, 6", "12, 1", columns="month, n"))


def test_a_finished_month_of_this_year_is_not_called_unfinished(sales, facts):
    found = facts(
        sales, listed("2025, 12, 5", "2026, 1, 3", "2026, 2, 4", columns="year, month, n")
    )
    assert "unfinished" not in found
    assert found["lowest"][0]["rows"] == [1]


def test_series_are_apart_and_gaps_are_minded(sales, facts):
    found = facts(sales, BY_BOTH)
    assert [fact["sentence"] for fact in found["change"]] == [
        "From 2026-10 to 2026-11, the revenue for South fell by 200.00."
    ]
    assert "for North is missing for 1 period." in sentence(found, "gap")
    assert sentence(found, "highest") == "The highest revenue is 700.00, for North in 2026-11."
    assert [fact["value"] for fact in found["series_total"]] == ["1000.30", "400.00"]


def test_a_date_beside_each_thing_is_no_series(sales, facts):
    sql = "SELECT region_id, MIN(sold_on) AS since, COUNT(*) AS n FROM sales GROUP BY region_id"
    assert not {"change", "trend", "gap"} & set(facts(sales, sql))


GROUPED = "SELECT month, {} AS v FROM sales GROUP BY month"
THROUGH = "WITH m AS (SELECT month, {} AS x FROM sales GROUP BY month) SELECT month, {} AS v FROM m"
PER_REGION = "(SELECT region_id, SUM(amount) AS x FROM sales GROUP BY region_id) t"


@pytest.mark.parametrize(
    ("sql", "adds_up"),
    [
        (GROUPED.format("ROUND(COALESCE(SUM(amount), 0) / 1000.0, 2)"), True),
        (GROUPED.format("SUM(amount) - SUM(unit_price * quantity)"), True),
        (THROUGH.format("COUNT(*)", "CAST(x AS REAL) * 2"), True),
        ("SELECT * FROM (SELECT month, SUM(amount) AS v FROM sales GROUP BY month) t", True),
        ("SELECT id, quantity * unit_price AS v FROM sales", True),
        (
            f"SELECT name, COALESCE(x, 0) AS v FROM regions LEFT JOIN {PER_REGION} ON id = region_id",
            True,
        ),
        (f"SELECT s.id, t.x FROM sales s JOIN {PER_REGION} ON s.region_id = t.region_id", False),
        (GROUPED.format("AVG(amount)"), False),
        (GROUPED.format("MAX(amount)"), False),
        (GROUPED.format("1.0 * SUM(amount) / COUNT(*)"), False),
        (GROUPED.format("SUM(amount) + 1"), False),
        (GROUPED.format("COUNT(DISTINCT region_id)"), False),
        (GROUPED.format("SUM(SUM(amount)) OVER (ORDER BY month)"), False),
        (THROUGH.format("AVG(amount)", "ROUND(x, 2)"), False),
        ("SELECT id, unit_price FROM sales", False),
    ],
)
def test_only_amounts_are_totalled(sales, facts, sql, adds_up):
    found = facts(sales, sql)
    assert "highest" in found
    assert ("total" in found) == adds_up


PAIRS = "SELECT DISTINCT month, region_id FROM sales"
PAIR_SUMS = "SELECT month, region_id, {} AS x FROM sales GROUP BY month, region_id"
NUMBERED = "SELECT month, ROW_NUMBER() OVER (PARTITION BY month, region_id) AS x FROM sales"


@pytest.mark.parametrize(
    ("rows", "measure", "adds_up"),
    [
        (PAIRS, "COUNT(*)", False),
        (PAIRS, "COUNT(region_id)", False),
        (PAIRS, "SUM(CASE WHEN region_id > 0 THEN 1 ELSE 0 END)", False),
        (f"SELECT * FROM ({PAIRS}) p WHERE region_id > 0", "COUNT(*)", False),
        (f"SELECT month FROM regions JOIN ({PAIRS}) p ON id = region_id", "COUNT(*)", False),
        (f"{PAIRS} UNION {PAIRS}".replace("DISTINCT", ""), "COUNT(*)", False),
        (f"{PAIRS} UNION ALL {PAIRS}", "COUNT(*)", False),
        (f"SELECT * FROM ({NUMBERED}) n WHERE x = 1", "COUNT(*)", False),
        (PAIR_SUMS.format("SUM(amount)"), "COUNT(*)", False),
        (PAIR_SUMS.format("COUNT(DISTINCT quantity)"), "SUM(x)", False),
        (PAIR_SUMS.format("AVG(amount)"), "SUM(COALESCE(x, 0))", False),
        (PAIR_SUMS.format("SUM(amount) / COUNT(*)"), "SUM(x)", False),
        ("SELECT month, LAG(amount) OVER (ORDER BY id) AS x FROM sales", "SUM(x)", False),
        (PAIR_SUMS.format("SUM(amount)"), "SUM(x)", True),
        (PAIR_SUMS.format("COUNT(*)"), "SUM(x)", True),
        ("SELECT DISTINCT month, id FROM sales", "COUNT(*)", True),
        ("SELECT region_id, MIN(month) AS month FROM sales GROUP BY 1", "COUNT(*)", True),
        (f"SELECT month FROM sales JOIN ({PAIRS}) p USING (month, region_id)", "COUNT(*)", True),
    ],
)
def test_what_is_in_several_groups_is_not_totalled(sales, facts, rows, measure, adds_up):
    select = f"SELECT month, {measure} AS v FROM"
    for sql in (f"{select} ({rows}) t", f"WITH t AS ({rows}) {select} t"):
        found = facts(sales, f"{sql} GROUP BY month")
        assert "row_count" in found
        assert ("total" in found) == adds_up


MONTHLY = "WITH m AS (SELECT month, SUM(amount) AS x FROM sales GROUP BY month) "
BEFORE = "LAG(x) OVER (ORDER BY month)"


@pytest.mark.parametrize(
    "select",
    [
        "SELECT month, SUM(x) OVER (ORDER BY month) AS v FROM m",
        "SELECT month, SUM(x) OVER (ORDER BY month ROWS 2 PRECEDING) AS v FROM m",
        f"SELECT month, COALESCE({BEFORE}, 0) AS revenue FROM m",
        f"SELECT month, x - {BEFORE} AS v FROM m",
        f"SELECT month, ROUND(100.0 * (x - y) / y, 1) FROM (SELECT *, {BEFORE} AS y FROM m) t",
        "SELECT month, 100.0 * x / (SELECT SUM(x) FROM m) AS v FROM m",
        "SELECT month, (SELECT SUM(x) FROM m b WHERE b.month <= a.month) AS v FROM m a",
        "SELECT a.month, SUM(b.x) AS v FROM m a JOIN m b ON b.month <= a.month GROUP BY 1",
        "SELECT m.month, COUNT(*) AS v FROM m, sales s WHERE s.month <= m.month GROUP BY 1",
    ],
)
def test_values_that_span_periods_are_not_totalled(sales, facts, select):
    found = facts(sales, MONTHLY + select)
    assert "highest" in found
    assert not {"total", "subtotal", "share"} & set(found)


def test_a_comparison_across_a_keyed_join_is_only_a_filter(sales, facts):
    joined = "sales s JOIN regions r ON r.id = s.region_id AND s.id >= r.id"
    assert "total" in facts(sales, f"SELECT month, SUM(amount) AS v FROM {joined} GROUP BY 1")


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT id, region_id AS r FROM sales",
        "SELECT name, ROW_NUMBER() OVER (ORDER BY name) AS n, id * 1000 AS zip_code FROM regions",
        GROUPED.format("SUM(amount)") + " UNION ALL SELECT 'All', SUM(amount) FROM sales",
    ],
)
def test_identifiers_and_total_rows_are_not_measured(sales, facts, sql):
    assert set(facts(sales, sql)) == {"row_count"}


def test_rollup_and_infinity(postgres, facts):
    database = postgres.create(SALES)
    sql = "SELECT COALESCE(month, 'All') AS m, SUM(amount) FROM sales GROUP BY ROLLUP (month)"
    assert set(facts(database, sql)) == {"row_count"}
    assert set(facts(database, listed("'a', 'NaN'::float8", "'b', 1"))) == {"row_count"}


def test_cut_results(sales, facts):
    assert set(facts(sales, BY_REGION, "--max-rows", "3")) == {"row_count"}
    top = facts(sales, BY_REGION + " LIMIT 3")
    assert set(top) == {"row_count", "highest", "subtotal"}
    assert len(top["highest"]) == 1
    assert "highest" not in facts(sales, BY_REGION + " LIMIT 3 OFFSET 1")
    within = facts(sales, f"SELECT * FROM ({BY_REGION} LIMIT 3) t ORDER BY revenue")
    assert set(within) == {"row_count", "subtotal"}
    assert "total" in facts(sales, BY_REGION + " LIMIT 50")
    large = GROUPED.format("SUM(amount)") + " HAVING SUM(amount) > 50"
    assert {"total", "subtotal"} & set(facts(sales, f"SELECT * FROM ({large}) t")) == {"subtotal"}


def test_big_integers_are_exact(sales, facts):
    big = 2**63 - 1
    found = facts(sales, listed(f"'a', {big}", f"'b', {big - 1}", f"'c', {big - 2}"))
    assert found["total"][0]["value"] == str(3 * big - 3)
    assert found["highest"][0]["rows"] == [0]


def test_negative_amounts_have_no_shares(sales, facts):
    found = facts(sales, listed("'a', 5", "'b', -1007", "'c', 2"))
    assert found["total"][0]["value"] in (-1000, "-1000")
    assert "share" not in found


def test_outliers(sales, facts):
    rows = [f"'r{i}', {n}" for i, n in enumerate((10, 11, 9, 12, 10, 13, 900, 800))]
    assert [fact["rows"] for fact in facts(sales, listed(*rows))["outlier"]] == [[6], [7]]
    assert "outlier" not in facts(sales, listed(*rows[:6]))


def test_ask_lists_the_headlines(sales, model):
    some, every = (
        explain(sales, model, BY_REGION, "", "--no-summary", command=command)["facts"]
        for command in ("ask", "analyze")
    )
    assert 0 < len(some) < len(every)
    assert all(fact in every for fact in some)


@pytest.mark.parametrize("seed", range(6))
def test_every_fact_can_be_recomputed(engine, facts, seed):
    chance = random.Random(seed)

    def row():
        kind = chance.choice(["'a'", "'b'", "'c'", "'d'", "'e'", "'f'", "NULL"])
        month = f"'{chance.randint(2025, 2026)}-{chance.randint(1, 12):02}'"
        cents = int(chance.paretovariate(1) * 1000) * chance.choice(
            [1, 1, 1, -1 if seed % 2 else 1]
        )
        return f"({kind}, {month}, {chance.choice([cents / 100] * 9 + ['NULL'])})"

    database = engine.create(
        "CREATE TABLE t (kind TEXT, month TEXT, amount NUMERIC(14,2));"
        f"INSERT INTO t VALUES {', '.join(row() for _ in range(120))};"
    )
    kinds = set()
    for keys in ("kind", "month", "kind, month"):
        measures = "SUM(amount) AS s, COUNT(*) AS n, AVG(amount) AS mean"
        kinds |= set(facts(database, f"SELECT {keys}, {measures} FROM t GROUP BY {keys}"))
    assert {"total", "highest", "lowest", "median", "change", "trend", "gap", "outlier"} <= kinds
