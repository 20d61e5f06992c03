"""What a database is asked beside the query, and what is remembered of it."""

import json
import re
import stat
import time
from pathlib import Path

import pytest

from harness import document, querent, run_sql
from serving import Mcp
from test_checks import faults
from test_init import MODEL, init

SCANS = Path("home/cache/scans")
TABLES = 60
PARCELS = """
CREATE TABLE depots (id INTEGER PRIMARY KEY, region TEXT, manager TEXT, remark TEXT);
CREATE TABLE parcels (id INTEGER PRIMARY KEY, depot_id INTEGER REFERENCES depots (id), state TEXT, grams INTEGER);
INSERT INTO depots VALUES (1, 'north', 'Ada Quill', 'ada@example.com'), (2, 'north', 'Ada Quill', 'ok');
INSERT INTO parcels VALUES (1, 1, 'lost', 5), (2, 1, 'lost', 7), (3, 2, 'sent', 9);
"""
WEIGHT = "SELECT SUM(p.grams) FROM parcels p JOIN depots d ON d.id = p.depot_id"


@pytest.fixture(scope="module")
def many_tables(snowflake):
    others = (f"CREATE TABLE ledger_{n} (id INTEGER, kind_{n} TEXT);" for n in range(TABLES))
    return snowflake.create(PARCELS + "".join(others))


@pytest.fixture
def scans(stand_in):
    """Gives the statements that have read a table since it was last called."""

    def take():
        sent = [request.sql for request in stand_in.requests]
        stand_in.requests.clear()
        return [
            s for s in sent if re.search(r"\bFROM\s", s) and "INFORMATION_SCHEMA" not in s.upper()
        ]

    take()
    return take


def age_entries(seconds):
    for path in SCANS.iterdir():
        entry = json.loads(path.read_text())
        path.write_text(json.dumps(entry | {"found_at": entry["found_at"] - seconds}))


def test_statements_of_a_first_and_a_second_question(many_tables, model, scans):
    def ask(state):
        model.will_say(f"{WEIGHT} WHERE p.state = '{state}'")
        question = f"Weight of {state} parcels at depots?"
        answer = document("ask", "--db", many_tables, *model.options(), "--no-summary", question)
        assert answer["grade"] == "checked"
        assert "'lost', 'sent'" in model.requests[0].text
        sent = scans()
        assert answer["receipt"]["statements"] == len(sent)
        return len(sent)

    samples, probes = 4, 2
    assert ask("lost") == samples + probes + 1
    assert ask("sent") == 1
    age_entries(5 * 60)
    assert ask("lost") == probes + 1
    age_entries(24 * 60 * 60)
    assert ask("lost") == samples + probes + 1


def test_a_large_schema_is_indexed_and_described_without_a_scan(snowflake, scans):
    wide = ", ".join(f"a_rather_long_column_name_{n} TEXT" for n in range(30))
    database = snowflake.create("".join(f"CREATE TABLE t{n} ({wide});" for n in range(12)))
    assert "0 of 12 tables" in querent("describe", "--db", database, "column").err
    with Mcp("--db", database) as server:
        assert "T11" in str(server.tool("describe_database"))
    assert scans() == []
    assert querent("index", "--db", database, "--model", "none").status == 0
    assert len(scans()) == 12


def test_entries_are_private_impersonal_and_for_one_role(many_tables, model, scans):
    model.will_say("SELECT region FROM depots WHERE manager = 'ada quill' OR remark = 'none'")
    querent("ask", "--db", many_tables, *model.one_dialogue(), "Which depots?")
    kept = "".join(path.read_text() for path in SCANS.iterdir())
    assert "north" in kept
    assert "ada" not in kept.lower()
    assert {stat.S_IMODE(path.stat().st_mode) for path in SCANS.iterdir()} == {0o600}
    run_sql(many_tables, WEIGHT)
    assert run_sql(many_tables, WEIGHT)["receipt"]["statements"] == 1
    other_role = many_tables + "&role=SYSADMIN"
    assert run_sql(other_role, WEIGHT)["receipt"]["statements"] == 2


def test_damaged_entries_are_found_again(many_tables):
    run_sql(many_tables, WEIGHT)
    for path in SCANS.iterdir():
        entry = json.loads(path.read_text())
        entry["value"]["cells"].pop()
        path.write_text(json.dumps(entry))
    answer = run_sql(many_tables, WEIGHT)
    assert (answer["grade"], answer["receipt"]["statements"]) == ("checked", 2)


def test_a_declared_key_proves_nothing(snowflake):
    database = snowflake.create(PARCELS + "INSERT INTO depots VALUES (1, 'south', NULL, NULL)")
    assert faults(database, WEIGHT) == [("fan_out", "error")]
    init(database)
    assert MODEL.read_text().count("primary_key") == 1
    assert "cardinality" not in MODEL.read_text()


def test_rows_that_share_a_claimed_key_are_not_one_row_repeated(snowflake):
    database = snowflake.create(
        PARCELS + "INSERT INTO parcels VALUES (3, 2, 'sent', 4);"
        "INSERT INTO depots VALUES (9, 'x', NULL, NULL), (9, 'y', NULL, NULL)"
    )
    assert faults(database, WEIGHT) == []


def test_init_reads_no_huge_table_whole(snowflake, scans):
    database = snowflake.create(
        "CREATE TABLE events AS SELECT a.n * 4000 + b.n AS id FROM "
        "(SELECT SEQ4() AS n FROM TABLE(GENERATOR(ROWCOUNT => 2501))) a, "
        "(SELECT SEQ4() AS n FROM TABLE(GENERATOR(ROWCOUNT => 4000))) b"
    )
    assert "10,000,000 rows" in init(database)
    assert ["LIMIT" in sql for sql in scans()] == [True]


def test_a_server_samples_once_for_an_artifact(many_tables, model):
    model.will_say("SELECT 1")
    with Mcp("--db", many_tables, *model.options()) as server:
        first = server.answer("ask", question="How many parcels?")["receipt"]["statements"]
        for path in SCANS.iterdir():
            path.unlink()
        second = server.answer("ask", question="How many parcels?")["receipt"]["statements"]
    assert (first, second) == (5, 1)


def test_files_are_remembered_until_they_change(duckdb):
    folder = Path("data")
    folder.mkdir()
    rows = "".join(f"{n},town {n}\n" for n in range(200_000))
    (folder / "shops.csv").write_text("id,city\n" + rows)
    sql = "SELECT COUNT(*) FROM shops WHERE city = 'Leeds'"
    time.sleep(3)  # until then, a further write might not show in the file's times
    counts = [run_sql("data", sql)["receipt"]["statements"] for _ in range(2)]
    assert counts[1] < counts[0]
    (folder / "shops.csv").write_text("id,city\n" + rows + "0,leeds\n")
    assert faults("data", sql) == [("unknown_value", "error")]
