"""Opt-in tests against a real Snowflake account, which cost credits. They only read.

Put a snowflake:// URL in QUERENT_LIVE_SNOWFLAKE, and any token or passphrase in
QUERENT_LIVE_SNOWFLAKE_SECRET. Its database needs a table."""

import os

import pytest

from harness import document, rows_of, run_sql

URL = os.environ.get("QUERENT_LIVE_SNOWFLAKE")
pytestmark = pytest.mark.skipif(not URL, reason="QUERENT_LIVE_SNOWFLAKE is not set")

VALUES = {
    "9007199254740993": "9007199254740993",
    "19.90": "19.90",
    "0.5::FLOAT": 0.5,
    "TRUE": True,
    "'1969-07-20'::DATE": "1969-07-20",
    "'23:59:59.999999999'::TIME": "23:59:59.999999999",
    "'1969-12-31 23:59:58.123456789'::TIMESTAMP_NTZ": "1969-12-31T23:59:58.123456789",
    "'2021-03-19 09:06:59 -08:00'::TIMESTAMP_TZ": "2021-03-19T09:06:59-08:00",
    "'2021-03-19 09:06:59'::TIMESTAMP_LTZ": "2021-03-19T09:06:59+00:00",
    "TO_BINARY('00FF', 'HEX')": "\\x00ff",
    "ARRAY_CONSTRUCT(1, 2)": "[1,2]",
}


@pytest.fixture(autouse=True)
def secret(isolated, monkeypatch):
    monkeypatch.setenv("QUERENT_DB_PASSWORD", os.environ.get("QUERENT_LIVE_SNOWFLAKE_SECRET", ""))


def test_discovery():
    tables = document("describe", "--db", URL)["tables"]
    assert tables
    assert all(table["columns"] for table in tables)


def test_values():
    assert rows_of(URL, f"SELECT {', '.join(VALUES)}") == [list(VALUES.values())]


def test_partitions_and_the_cap():
    sql = "SELECT ROW_NUMBER() OVER (ORDER BY SEQ8()) AS n, UUID_STRING() FROM TABLE(GENERATOR(ROWCOUNT => 200000)) ORDER BY n"
    answer = run_sql(URL, sql, "--max-rows", "100000")
    assert [row[0] for row in answer["rows"]] == list(range(1, 100001))
    assert answer["truncated"]


def test_the_deadline():
    sql = "SELECT MAX(RANDOM()) FROM TABLE(GENERATOR(TIMELIMIT => 60))"
    assert run_sql(URL, sql, "--timeout", "10", timeout=50)["error"]["code"] == "timeout"
