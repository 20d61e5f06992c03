"""Time what the checks add to slow queries on a 10-million-row PostgreSQL table.

It starts a throwaway cluster. Each query runs through `querent sql` and through a bare client, turn
about. Then an `ask` whose two paths differ is timed apart, with a scripted model.
"""

import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

from common import querent

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from postgres import Cluster, postgres_rows  # noqa: E402
from scripted_model import ScriptedModel  # noqa: E402

RUNS = 5
DATA = """
CREATE TABLE stores AS SELECT n AS id, 'region ' || n % 12 AS region FROM generate_series(1, 500) n;
ALTER TABLE stores ADD PRIMARY KEY (id);
CREATE TABLE kinds AS SELECT n AS kind, 'family ' || n % 7 AS family FROM generate_series(0, 39) n;
CREATE UNLOGGED TABLE sales AS
SELECT n AS id, 1 + n % 500 AS store_id, n % 40 AS kind,
       (ARRAY['paid', 'open', 'void'])[1 + n % 3] AS status,
       TIMESTAMP '2025-01-01' + n * INTERVAL '6 seconds' AS sold_at,
       (n % 9973 / 100.0)::numeric(9, 2) AS amount
FROM generate_series(1, 10000000) n;
ALTER TABLE sales ADD PRIMARY KEY (id);
"""
JOINED = "FROM sales s JOIN stores t ON t.id = s.store_id"
QUERIES = {
    "Sum over a keyed join": f"SELECT region, SUM(amount) {JOINED} GROUP BY 1",
    "Filter on a value and dates": "SELECT DATE_TRUNC('month', sold_at), SUM(amount) FROM sales "
    "WHERE status = 'paid' AND sold_at >= '2025-03-01' AND sold_at < '2026-03-01' GROUP BY 1",
    "Sum over a join with no declared key": "SELECT family, SUM(amount) FROM sales "
    "JOIN kinds USING (kind) GROUP BY 1",
    "Top ten": f"SELECT t.id, SUM(amount) {JOINED} GROUP BY 1 ORDER BY 2 DESC LIMIT 10",
    "Top ten, ranked by a column that is not shown": f"SELECT t.id {JOINED} "
    "GROUP BY 1 ORDER BY SUM(amount) DESC LIMIT 10",
    "The ten largest rows, without their amounts": "SELECT id FROM sales "
    "ORDER BY amount DESC LIMIT 10",
    "NOT IN over a nullable column": "SELECT id FROM stores "
    "WHERE id NOT IN (SELECT DISTINCT store_id FROM sales WHERE amount > 99 AND kind = 1)",
    "The same, with no row in its result": "SELECT id FROM stores "
    "WHERE id NOT IN (SELECT DISTINCT store_id FROM sales WHERE amount > 99)",
}


def medians(*jobs: Callable[[], object]) -> list[float]:
    times: list[list[float]] = [[] for _ in jobs]
    for _ in range(RUNS):
        for job, taken in zip(jobs, times, strict=True):
            start = time.perf_counter()
            job()
            taken.append(time.perf_counter() - start)
    return [statistics.median(taken) for taken in times]


def report(name: str, url: str, sql: str, *command: str) -> None:
    answers = []
    bare, checked = medians(
        lambda: postgres_rows(f"{url}?options=-cjit%3Doff", sql),
        lambda: answers.append(querent(*command, "--db", url)),
    )
    assert answers[0]["grade"] == "checked", answers[0]
    print(f"| {name} | {bare:.2f} s | {checked:.2f} s | {checked / bare - 1:+.0%} |", flush=True)


def main() -> None:
    with Cluster() as cluster, ScriptedModel() as model:
        url = cluster.create(DATA)
        postgres_rows(url, "VACUUM ANALYZE")
        print("| Query | Alone | With checks | Added |\n|---|---|---|---|")
        for name, sql in QUERIES.items():
            report(name, url, sql, "sql", sql)
        first = QUERIES["Sum over a keyed join"]
        second = first.replace("SUM(amount)", "SUM(amount + 0)")
        model.will_say(lambda request: second if "Break the question" in request.text else first)
        options = [*model.options(), "--no-summary"]
        report(
            "The first, asked, with a differing second path", url, first, "ask", *options, "Sales?"
        )


if __name__ == "__main__":
    main()
