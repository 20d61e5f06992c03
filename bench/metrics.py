"""Time whole processes that answer with no model, on SQLite, as the data and the schema grow.

Each is set beside its own SQL run by a bare client, which leaves what reading and proving add.
"""

import json
import os
import shutil
import sqlite3
import statistics
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from common import fetch, querent

RUNS = 3
DATA = """
CREATE TABLE stores (id INTEGER PRIMARY KEY, region TEXT);
CREATE TABLE sales (
  id INTEGER PRIMARY KEY, store INTEGER REFERENCES stores, at TIMESTAMP, amount NUMERIC(9,2)
);
WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 500)
INSERT INTO stores SELECT i, 'region ' || (i % 12) FROM n;
WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {rows})
INSERT INTO sales
SELECT i, 1 + i % 500, datetime('2025-01-01', (i * 730.0 / {rows}) || ' days'), i % 9973 / 100.0
FROM n;
"""
MODEL = {
    "metrics": [
        {"name": "revenue", "calculation": "SUM(sales.amount)", "time": "sales.at"},
        {"name": "recent revenue", "calculation": "revenue", "window": "28 days"},
    ],
    "tables": [{"name": "stores", "columns": [{"name": "region"}]}],
}
QUESTIONS = [
    "Revenue by region last quarter",
    "Recent revenue by week in 2026",
    "Why did revenue change last month?",
]
SIZES = [(1_000, 0), (1_000, 5_000), (1_000_000, 0), (10_000_000, 0)]


def median_ms(job: Callable[..., object], *arguments: object) -> float:
    times = []
    for _ in range(RUNS):
        start = time.perf_counter()
        job(*arguments)
        times.append(time.perf_counter() - start)
    return statistics.median(times) * 1000


def create(path: Path, rows: int, other_tables: int) -> None:
    others = (
        f"CREATE TABLE t{i} (id INTEGER PRIMARY KEY, name TEXT, at DATE);"
        for i in range(other_tables)
    )
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(f"BEGIN; {DATA.format(rows=rows)} {''.join(others)} COMMIT")


def time_question(database: Path, model: Path, question: str) -> list[float]:
    """Its SQL alone; Querent when it must scan for the dates' form; and Querent after that."""
    command = ["analyze" if question.startswith("Why") else "ask", "--db", database, question]
    command += ["--semantic", model, "--model", "none", "--now", "2026-12-15"]

    def with_nothing_cached() -> None:
        shutil.rmtree(os.environ["QUERENT_HOME"], ignore_errors=True)
        querent(*command)

    answer = querent(*command)
    assert answer["grade"] == "verified", answer
    alone = median_ms(fetch, database, answer["sql"])
    return [alone, median_ms(with_nothing_cached), median_ms(querent, *command)]


def main() -> None:
    print("| Rows | Tables | Question | Its SQL alone | First | Again |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["QUERENT_HOME"] = f"{folder}/home"
        model = Path(folder, "model.yaml")
        model.write_text(json.dumps(MODEL))
        for rows, others in SIZES:
            database = Path(folder, f"{rows}-{others}.db")
            create(database, rows, others)
            time.sleep(3)  # nothing is cached about a file that has only just been written
            for question in QUESTIONS:
                times = (f"{ms:,.0f} ms" for ms in time_question(database, model, question))
                print(f"| {rows:,} | {others + 2:,} | {question} |", " | ".join(times), "|")


if __name__ == "__main__":
    main()
