"""Slips that an engine runs without complaint, beside the right queries that resemble them."""

import pytest

from harness import run_sql
from test_checks import faults

SALES = """
CREATE TABLE sales (id INTEGER PRIMARY KEY, status TEXT, total INTEGER, d DATE, spent TIME,
    dmy TEXT, mdy TEXT, amt TEXT, ledger TEXT, meta TEXT);
INSERT INTO sales VALUES
 (1, 'open', 50, '2025-12-15', '00:40:00', '15/12/2025', '12/15/2025', '900', '900.00 CR', '{"seats": 9}'),
 (2, 'open', 150, '2026-02-01', '00:50:00', '01/02/2026', '02/01/2026', '1,200', '1,200.00 CR', '{"seats": 10}'),
 (3, 'paid', 250, '2026-02-20', '01:10:00', '20/02/2026', '02/20/2026', '30', '30.00 DR', '{"seats": 25}')
"""
LOOSE = "sqlite mysql"
ALL = "sqlite postgres duckdb mysql"
LISTS = "postgres duckdb"
UNNESTED = "(SELECT total, UNNEST(ARRAY[id, id + 10]) AS i FROM sales) AS s"
TOTALS = "SELECT status, SUM(total) AS 'Total Sales' FROM sales GROUP BY status"
BARE = "REPLACE(amt, ',', '')"
CASES = [
    (LISTS, "fan_out", f"SELECT SUM(total) FROM {UNNESTED}"),
    (LISTS, "fan_out", f"WITH a AS (SELECT * FROM {UNNESTED}) SELECT AVG(total) FROM a"),
    (LISTS, None, f"SELECT SUM(i), SUM(i * total), COUNT(*) FROM {UNNESTED}"),
    (LISTS, None, f"SELECT i, SUM(total) FROM {UNNESTED} GROUP BY i"),
    (LISTS, None, f"SELECT SUM(total) FROM {UNNESTED} WHERE i > 10"),
    ("mysql", None, "SELECT status, SUM(total) FROM sales GROUP BY status WITH ROLLUP"),
    (
        "mysql",
        None,
        "SELECT COALESCE(status, 'All'), YEAR(d), COUNT(*) FROM sales GROUP BY status, 2 WITH ROLLUP",
    ),
    ("mysql", "ungrouped_column", "SELECT status, total FROM sales GROUP BY status WITH ROLLUP"),
    ("mysql", None, "SELECT MONTH(d), MONTHNAME(d), COUNT(*) FROM sales GROUP BY 1"),
    ("mysql", None, "SELECT DATE_FORMAT(d, '%Y-%m'), YEAR(d) + COUNT(*) FROM sales GROUP BY 1"),
    (
        "sqlite",
        None,
        "SELECT STRFTIME('%Y-%m', d), STRFTIME('%Y', d), COUNT(*) FROM sales GROUP BY 1",
    ),
    (LOOSE, "ungrouped_column", "SELECT status, total * 2 + COUNT(*) FROM sales GROUP BY 1"),
    (
        LOOSE,
        "ungrouped_column",
        "SELECT status, CASE WHEN total > 99 THEN 1 END FROM sales GROUP BY 1",
    ),
    (LOOSE, "quoted_name", f"{TOTALS} ORDER BY 'Total Sales' DESC LIMIT 1"),
    ("sqlite", "quoted_name", f"{TOTALS} HAVING 'Total Sales' > 220"),
    (LOOSE, "quoted_name", "SELECT COUNT(*) FROM sales GROUP BY 'status'"),
    (LOOSE, "quoted_name", "SELECT RANK() OVER (ORDER BY 'total') FROM sales"),
    (LOOSE, None, f"{TOTALS} ORDER BY `Total Sales` DESC LIMIT 1"),
    (LOOSE, None, "SELECT 'web' AS web, COUNT(*) FROM sales GROUP BY 'web'"),
    (LOOSE, "chained_comparison", "SELECT id FROM sales WHERE 100 < total < 200"),
    (LOOSE, "chained_comparison", "SELECT id FROM sales WHERE 0 <= total <= 1"),
    (LOOSE, None, "SELECT id FROM sales WHERE total > 100 = 1 AND (total > 1) > (id > 2)"),
    (ALL, "date_format", "SELECT id FROM sales WHERE dmy BETWEEN '01/02/2026' AND '28/02/2026'"),
    (ALL, "date_format", "SELECT id FROM sales WHERE mdy > '02/15/2026'"),
    (ALL, "date_format", "SELECT MAX(mdy) FROM sales"),
    (ALL, "date_format", "SELECT id FROM sales ORDER BY dmy"),
    (ALL, None, "SELECT id FROM sales WHERE mdy BETWEEN '02/01/2026' AND '02/28/2026'"),
    (ALL, None, "SELECT id FROM sales WHERE dmy LIKE '%/02/2026' ORDER BY dmy"),
    (ALL, None, "SELECT id FROM sales WHERE dmy = '01/02/2026' ORDER BY TRIM(status)"),
    (ALL, "text_number", f"SELECT MAX({BARE}) FROM sales"),
    (ALL, "text_number", f"SELECT id FROM sales WHERE {BARE} > '500'"),
    (ALL, "text_number", f"WITH s AS (SELECT {BARE} AS n FROM sales) SELECT n FROM s ORDER BY 1"),
    (ALL, None, f"SELECT MAX(CAST({BARE} AS DECIMAL(9, 2))) FROM sales"),
    ("sqlite", "text_number", f"SELECT id FROM sales WHERE {BARE} > 500"),
    ("mysql", None, f"SELECT id FROM sales WHERE {BARE} > 500"),
    (LISTS, "text_number", "SELECT MAX(CAST(meta AS JSON) ->> 'seats') FROM sales"),
    (ALL, "text_number", "SELECT MAX(ledger) FROM sales"),
    ("sqlite", "text_number", "SELECT SUM(ledger) FROM sales"),
]


@pytest.fixture(scope="session")
def sales(request):
    return request.getfixturevalue(request.param).create(SALES)


@pytest.mark.parametrize(
    ("sales", "check", "sql"),
    [(name, check, sql) for names, check, sql in CASES for name in names.split()],
    indirect=["sales"],
    scope="session",
)
def test_slip(sales, check, sql):
    assert faults(sales, sql) == ([(check, "error")] if check else [])


@pytest.mark.parametrize(
    ("sales", "sql", "hint"),
    [
        ("sqlite", f"{TOTALS} ORDER BY 'total sales'", 'Write "Total Sales".'),
        ("mysql", f'{TOTALS} ORDER BY "Total Sales"', "Write `Total Sales`."),
        ("mysql", "SELECT 100 < total < 200 FROM sales", "100 < total AND total < 200"),
        ("mysql", "SELECT MAX(dmy) FROM sales", "%d/%m/%Y"),
        ("mysql", "SELECT SUM(spent) FROM sales", "TIME_TO_SEC"),
        ("mysql", "SELECT id FROM sales WHERE d >= CURDATE() - 40", "INTERVAL"),
        ("mysql", "SELECT id FROM sales WHERE d >= 2026-03-01", "in quotes"),
    ],
    indirect=["sales"],
    scope="session",
)
def test_hint(sales, sql, hint):
    answer = run_sql(sales, sql)
    assert hint in (answer.get("error") or answer["findings"][0])["hint"]


def test_computed_text_of_a_personal_column_is_not_quoted(sqlite):
    database = sqlite.create(
        "CREATE TABLE t (passport TEXT); INSERT INTO t VALUES ('9-1'), ('10-1')"
    )
    (finding,) = run_sql(database, "SELECT MAX(REPLACE(passport, '-', '')) FROM t")["findings"]
    assert "a value comes before a value" in finding["message"]
