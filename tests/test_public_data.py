"""Published queries: they parse, the guard admits them, and printing keeps their meaning."""

import datetime
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import document, read_lines, run_sql, sqlite_rows
from postgres import postgres_rows


def in_parallel(function, items):
    """The results that are not None."""
    with ThreadPoolExecutor(4) as pool:
        return [result for result in pool.map(function, items) if result is not None]


@pytest.mark.parametrize("dialect", ["sqlite", "postgres", "mysql", "duckdb", "trino", "snowflake"])
def test_published_queries_parse(public_data, dialect):
    cases = [
        case for path in public_data.glob(f"parser/*_{dialect}.jsonl") for case in read_lines(path)
    ]

    def fault(case):
        error = document("check", "--dialect", dialect, "-", stdin=case["sql"])["error"]
        return error and (case["id"], error["message"])

    assert len(cases) > 100
    assert in_parallel(fault, cases) == []


def difference(rows, database, sql, *options):
    answer = run_sql(database, sql, *options)
    try:
        original = rows(database, sql)
    except Exception:  # the gold itself is broken, so it must not be answered
        return (sql, "answered") if answer["status"] == "answered" else None
    if answer["error"]:
        return sql, answer["error"]["message"]
    printed = rows(database, answer["sql"])
    return (
        None
        if Counter(map(repr, printed)) == Counter(map(repr, original))
        else (sql, answer["sql"])
    )


def test_spider_gold(public_data):
    folder = public_data / "spider"
    gold = {
        (case["db"], case["sql"]) for path in folder.glob("*.jsonl") for case in read_lines(path)
    }
    assert len(gold) > 1000
    faults = in_parallel(
        lambda case: difference(sqlite_rows, folder / f"databases/{case[0]}.sqlite", case[1]),
        sorted(gold),
    )
    assert faults == []


def test_sql_eval_gold(public_data, cluster):
    folder = public_data / "sql_eval"
    urls = {path.stem: cluster.create(path.read_text()) for path in folder.glob("databases/*.sql")}
    cases = read_lines(folder / "cases.jsonl")
    gold = [
        (urls[case["db"]], sql)
        for case in cases
        for sql in [case["sql"], *case["sql_alternatives"]]
    ]
    assert len(gold) > 300
    start = datetime.datetime.now(datetime.UTC).date()
    faults = in_parallel(lambda case: difference(postgres_rows, *case), gold)
    if datetime.datetime.now(datetime.UTC).date() != start:
        pytest.skip("the date changed under data that is relative to it")
    assert faults == []
