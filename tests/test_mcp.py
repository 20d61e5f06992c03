"""MCP on stdio, message by message. The official clients are in test_mcp_clients.py."""

import base64
import json
import sqlite3
import subprocess
import threading
import tomllib
from contextlib import closing
from pathlib import Path

import pytest

from harness import PROGRAM, SHOP, SHOP_POLICY, document, make_sqlite, querent, wait_until
from scripted_model import act
from serving import ENDLESS, STATELESS, Mcp, message

FAN_OUT = "SELECT SUM(o.total_amount) FROM orders o JOIN order_items i ON i.order_id = o.id"
COUNT = "SELECT COUNT(*) FROM orders"
RUNNING = "SELECT COUNT(*) FROM pg_stat_activity WHERE state = 'active' AND query LIKE 'WITH REC%'"


@pytest.fixture
def shop(sqlite):
    with Mcp("--db", sqlite.shop, *SHOP_POLICY) as server:
        yield server


def call(name, **arguments):
    return {"name": name, "arguments": arguments}


def test_the_default_tools_are_small_and_fully_described(shop):
    tools = {tool["name"]: tool for tool in shop.request("tools/list")["result"]["tools"]}
    assert len(shop.last_line) < 8000
    assert set(tools) == {
        *("ask", "analyze", "follow_up", "get_session", "list_databases", "describe_database"),
        *("validate_sql", "run_sql", "query_metrics", "correct_query"),
    }
    for name, tool in tools.items():
        assert tool["description"]
        assert tool["outputSchema"]["properties"]
        assert tool["annotations"]["readOnlyHint"] == (name != "correct_query")
        assert not {"output", "chart", "author"} & set(tool["inputSchema"]["properties"])


@pytest.mark.parametrize(
    ("asked", "given"),
    [
        ("2025-06-18", "2025-06-18"),
        ("2024-11-05", "2024-11-05"),
        ("1999-01-01", "2025-11-25"),
        ("2026-07-28", "2025-11-25"),
    ],
)
def test_initialize_settles_on_a_revision(shop, asked, given):
    result = shop.request("initialize", {"protocolVersion": asked})["result"]
    assert result["protocolVersion"] == given
    assert "resultType" not in result
    assert shop.request("ping")["result"] == {}


def test_stateless_requests_state_their_revision(shop):
    found = shop.request("server/discover", {"_meta": STATELESS})["result"]
    assert (found["supportedVersions"][0], found["resultType"]) == ("2026-07-28", "complete")
    assert found["_meta"]["io.modelcontextprotocol/serverInfo"]["name"] == "querent"
    assert shop.request("tools/list", {"_meta": STATELESS})["result"]["cacheScope"] == "private"
    assert shop.request("ping", {"_meta": STATELESS})["error"]["code"] == -32601
    assert shop.request("server/discover")["error"]["code"] == -32602
    later = STATELESS | {"io.modelcontextprotocol/protocolVersion": "2099-01-01"}
    error = shop.request("tools/list", {"_meta": later})["error"]
    assert (error["code"], error["data"]["requested"]) == (-32022, "2099-01-01")


@pytest.mark.parametrize(
    ("line", "code"),
    [
        (b"{oops", -32700),
        (b'"\xff"', -32700),
        (b"[" * 5000, -32700),
        (b"7", -32600),
        (b"[]", -32600),
        (b'{"id": 1, "method": "ping"}', -32600),
        (b'{"jsonrpc": "2.0", "id": {}, "method": "ping"}', -32600),
        (b'{"jsonrpc": "2.0", "id": 1, "method": "nothing"}', -32601),
        (
            b'{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "drop"}}',
            -32602,
        ),
        (b"x" * (5 << 20), -32600),
    ],
    ids=range(10),
)
def test_a_bad_message_gets_an_error_and_the_server_goes_on(shop, line, code):
    shop.write(line)
    assert shop.read()["error"]["code"] == code
    shop.write(b"\r")
    shop.write(message("notifications/unheard_of"))
    assert shop.request("ping")["result"] == {}


def test_a_batch_gets_one_response_for_each_request(shop):
    query = message("tools/call", call("run_sql", sql="SELECT 7"), "b")
    shop.write([message("ping", id="a"), message("notifications/initialized"), query])
    first, second = shop.read()
    assert (first["id"], second["result"]["structuredContent"]["rows"]) == ("a", [[7]])


def test_calls_piped_in_are_all_answered(sqlite):
    calls = [message("tools/call", call("run_sql", sql=f"SELECT {n}"), n) for n in range(300)]
    run = querent("mcp", "--db", sqlite.shop, stdin="\n".join(map(json.dumps, calls)))
    responses = [json.loads(line) for line in run.out.splitlines()]
    assert {r["id"]: r["result"]["structuredContent"]["rows"] for r in responses} == {
        n: [[n]] for n in range(300)
    }


def test_ask_answers_what_it_can_and_otherwise_gives_context(shop):
    known = shop.answer("ask", question="revenue by tier")
    assert (known["grade"], known["receipt"]["model_calls"]) == ("verified", 0)
    result = shop.tool("ask", question="Which buyers in Portugal never came back?")
    answer = result["structuredContent"]
    assert json.loads(result["content"][0]["text"]) == answer
    assert (result["isError"], answer["rows"], answer["error"]["code"]) == (
        False,
        [],
        "needs_model",
    )
    assert "run_sql" in answer["error"]["hint"]
    for part in ("CREATE TABLE orders", "'Portugal'", "revenue", "SQLite"):
        assert part in answer["context"]
    assert "salaries" not in answer["context"]
    assert "email" not in answer["context"]


def test_a_follow_up_is_never_answered_as_if_it_stood_alone(shop):
    session = shop.answer("ask", question="What did wholesale buyers spend?")["session_id"]
    assert shop.answer("follow_up", refinement="revenue by tier", session_id=session)["rows"] == []
    session = shop.answer("ask", question="revenue last year")["session_id"]
    answer = shop.answer("follow_up", refinement="by tier", session_id=session)
    assert "revenue last year" in answer["context"]
    assert (
        shop.answer("follow_up", refinement="by tier", session_id="x")["error"]["code"]
        == "not_found"
    )


def test_a_fault_takes_the_place_of_the_rows(shop):
    result = shop.tool("run_sql", sql=FAN_OUT)
    answer = result["structuredContent"]
    assert (result["isError"], answer["rows"], answer["findings"][0]["check"]) == (
        True,
        [],
        "fan_out",
    )
    assert "subquery" in answer["findings"][0]["hint"]
    accepted = shop.answer("run_sql", sql=FAN_OUT, accept_findings=True)
    assert (len(accepted["rows"]), accepted["grade"]) == (1, "unchecked")


def test_a_query_is_held_to_its_question(shop):
    sql = "SELECT SUM(total_amount) FROM orders"
    assert shop.answer("run_sql", sql=sql)["findings"] == []
    assert (
        shop.answer("run_sql", sql=sql, question="What is our revenue?")["findings"][0]["check"]
        == "metric_filter"
    )


@pytest.mark.parametrize("tool", ["run_sql", "validate_sql"])
@pytest.mark.parametrize(
    ("sql", "code"),
    [
        ("DELETE FROM orders", "write"),
        ("SELECT * FROM salaries", "scope"),
        ("SELECT email FROM customers", "sensitive"),
    ],
)
def test_the_guard_holds(shop, tool, sql, code):
    result = shop.tool(tool, sql=sql)
    assert (result["isError"], result["structuredContent"]["error"]["code"]) == (True, code)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({}, '"sql" must be given'),
        ({"sql": 1}, '"sql" must be text'),
        ({"sql": COUNT, "output": "rows.csv"}, 'no argument "output"'),
        ({"sql": COUNT, "database": "/etc/passwd"}, "no database"),
        ({"sql": COUNT, "max_rows": 1001}, "limit of 1000"),
    ],
)
def test_bad_arguments_are_results_that_say_why(shop, arguments, words):
    result = shop.tool("run_sql", **arguments)
    assert result["isError"]
    assert words in result["structuredContent"]["error"]["message"]
    assert not Path("rows.csv").exists()


def test_metrics_that_a_model_chose_are_grounded_and_may_be_drawn(shop):
    result = shop.tool(
        "query_metrics", metrics="revenue", by=["tier"], limit="2", period=None, chart_kind="bar"
    )
    answer = result["structuredContent"]
    assert (answer["grade"], len(answer["rows"]), answer["chart"]["kind"]) == ("grounded", 2, "bar")
    assert base64.b64decode(result["content"][1]["data"]).startswith(b"\x89PNG")


def test_a_models_correction_waits_for_a_person(shop, sqlite):
    question = "How busy are we?"
    stored = shop.answer(
        "correct_query", original_question=question, wrong_sql="SELECT 1", correct_sql=COUNT
    )
    before = shop.answer("ask", question=question)
    assert (stored["standing"], before["rows"]) == ("proposed", [])
    assert COUNT.replace(" FROM", "\nFROM") in before["context"]
    assert (
        document("correct", "accept", "--db", sqlite.shop, *SHOP_POLICY, stored["id"])["exit"] == 0
    )
    assert shop.answer("ask", question=question)["grade"] == "verified"


def test_results_are_bounded_unless_the_operator_says_otherwise(sqlite):
    wide = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 900) SELECT i, printf('%.500c', 'x') FROM n"
    with Mcp("--db", sqlite.shop) as server:
        answer = server.answer("run_sql", sql=wide)
        assert (answer["truncated"], answer["rows"][-1][0]) == (True, len(answer["rows"]))
        assert 100_000 < len(json.dumps(answer)) < 140_000
    with Mcp("--db", sqlite.shop, "--max-rows", 5000) as server:
        answer = server.answer("run_sql", sql=wide.replace("900", "2000"))
        assert (answer["truncated"], len(answer["rows"])) == (False, 2000)


def test_a_large_schema_is_described_within_bounds_and_can_be_searched():
    tables = "".join(
        f"CREATE TABLE ledger_{n} (id INTEGER PRIMARY KEY, amount REAL);" for n in range(1500)
    )
    with Mcp(
        "--db", make_sqlite("wide.db", tables + "CREATE TABLE zebras (stripes INT);")
    ) as server:
        whole = server.answer("describe_database")
        assert len(json.dumps(whole)) < 20_000
        assert "search" in whole["message"]
        found = server.answer("describe_database", search="stripes")
        assert "zebras" in found["schema"]
        assert "ledger" not in found["schema"]


def test_changes_to_the_schema_and_the_model_are_picked_up():
    path = make_sqlite("live.db", "CREATE TABLE staff (pay INT); INSERT INTO staff VALUES (5);")
    Path("model.yaml").write_text("tables: [{name: staff}]")
    with Mcp("--db", path, "--semantic", "model.yaml") as server:
        assert server.answer("run_sql", sql="SELECT pay FROM staff")["rows"] == [[5]]
        with closing(sqlite3.connect(path)) as connection:
            connection.execute("CREATE TABLE added (n INT)")
        Path("model.yaml").write_text(
            "tables: [{name: staff, columns: [{name: pay, sensitive: true}]}]"
        )
        wait_until(lambda: not server.tool("run_sql", sql="SELECT n FROM added")["isError"], 90)
        assert server.answer("run_sql", sql="SELECT pay FROM staff")["error"]["code"] == "sensitive"
        Path("model.yaml").write_text(
            "metrics: [{name: head_count, calculation: COUNT(*), table: staff}]"
        )
        wait_until(lambda: not server.tool("query_metrics", metrics=["head_count"])["isError"], 90)
        assert server.answer("run_sql", sql="SELECT pay FROM staff")["error"]["code"] == "sensitive"


@pytest.mark.concurrent
def test_cancellation_reaches_the_database_while_other_calls_go_on(postgres):
    with Mcp("--db", postgres.shop) as server:
        slow = server.send("tools/call", call("run_sql", sql=ENDLESS))
        wait_until(lambda: postgres.rows(postgres.shop, RUNNING) == [(1,)])
        assert server.answer("run_sql", sql="SELECT 2")["rows"] == [[2]]
        server.write(message("notifications/cancelled", {"requestId": slow}))
        wait_until(lambda: postgres.rows(postgres.shop, RUNNING) == [(0,)])
    assert server.lines.empty()


@pytest.mark.concurrent
def test_progress_is_sent_and_cancellation_reaches_the_model(sqlite, model):
    release = threading.Event()
    model.will_say(lambda _: release.wait(60) and act("answer", COUNT))
    with Mcp("--db", sqlite.shop, *model.options()) as server:
        params = call("ask", question="How many orders?") | {"_meta": {"progressToken": "p"}}
        slow = server.send("tools/call", params)
        wait_until(lambda: len(model.requests) == 2)
        server.write(message("notifications/cancelled", {"requestId": slow}))
        wait_until(lambda: open_sockets(server) == 0)
    release.set()
    sent = [json.loads(line) for line in server.lines.queue]
    assert {note["method"] for note in sent} == {"notifications/progress"}
    assert [note["params"]["progress"] for note in sent] == list(range(1, len(sent) + 1))


def open_sockets(server):
    """How many TCP connections the process holds."""
    folder = Path(f"/proc/{server.process.pid}")
    if not folder.exists():
        pytest.skip("this needs /proc")
    held = {str(link.resolve()).rsplit("[")[-1].rstrip("]") for link in (folder / "fd").iterdir()}
    return sum(
        line.split()[9] in held for line in (folder / "net/tcp").read_text().splitlines()[1:]
    )


def test_the_end_of_input_stops_an_endless_query(sqlite):
    run = querent(
        "mcp",
        "--db",
        sqlite.shop,
        stdin=json.dumps(message("tools/call", call("run_sql", sql=ENDLESS), 1)),
    )
    assert json.loads(run.out)["result"]["structuredContent"]["error"]["code"] == "cancelled"


def test_a_fault_at_the_start_goes_to_standard_error():
    run = querent("mcp")
    assert (run.status, run.out) == (3, "")
    assert "no database is given" in run.err


@pytest.mark.parametrize("client", ["claude-desktop", "Claude Code", "cursor", "VS Code", "codex"])
def test_the_printed_configuration_works_from_anywhere(client):
    make_sqlite("my shop.db", (SHOP / "data.sql").read_text())
    Path("model.yaml").write_text((SHOP / "model.yaml").read_text())
    run = querent(
        "mcp",
        "--print-config",
        client,
        "--semantic",
        "model.yaml",
        "--exclude",
        "salaries",
        env={"QUERENT_DB": "my shop.db"},
    )
    (servers,) = (tomllib if client == "codex" else json).loads(run.out).values()
    entry = servers["querent"]
    assert Path(entry["command"]).samefile(PROGRAM)
    asked = json.dumps(message("tools/call", call("ask", question="revenue"), 1))
    done = subprocess.run(
        [entry["command"], *entry["args"]],
        input=asked,
        env=entry["env"] | {"G_SLICE": "always-malloc"},
        cwd="/",
        capture_output=True,
        text=True,
        check=True,
    )
    assert json.loads(done.stdout)["result"]["structuredContent"]["grade"] == "verified"


def test_the_printed_configuration_holds_no_secret(postgres):
    run = querent(
        "mcp",
        "--print-config",
        "cursor",
        "--db",
        postgres.shop,
        "--model",
        "openai:any",
        env={"OPENAI_API_KEY": "sk-secret"},
    )
    entry = json.loads(run.out)["mcpServers"]["querent"]
    assert (entry["env"]["QUERENT_DB_PASSWORD"], entry["env"]["OPENAI_API_KEY"]) == (
        "YOUR-PASSWORD",
        "YOUR-KEY",
    )
    assert entry["args"][2].startswith("postgres://owner@")
    assert querent("mcp", "--print-config", "emacs", "--db", postgres.shop).status == 2
    assert querent("mcp", "--print-config", "cursor", "--db", "missing.db").status == 3


def test_hints_name_nothing_that_a_tool_lacks(shop):
    for tool, arguments in [
        ("correct_query", {"original_question": "How much?", "correct_sql": FAN_OUT}),
        ("run_sql", {"sql": "SELECT wholly_unheard_of(1)"}),
    ]:
        hint = shop.answer(tool, **arguments)["error"]["hint"]
        assert hint
        assert "--" not in hint


def test_a_filter_holds_one_condition(shop):
    def status(condition):
        return shop.answer("query_metrics", metrics=["revenue"], where=[condition])["status"]

    assert status("tier = gold AND channel = web") == "refused"
    assert status("tier = 'gold' or tier in (silver)") == "refused"
    assert status("country = Trinidad and Tobago") == "answered"
    assert status("country = 'this and that = those'") == "answered"


def test_things_that_share_a_name_and_health_details():
    path = make_sqlite(
        "clinic.db",
        """
        CREATE TABLE wards (id INTEGER PRIMARY KEY, name TEXT);
        CREATE TABLE diagnoses (id INTEGER PRIMARY KEY, ward_id INT REFERENCES wards, label TEXT);
        INSERT INTO wards VALUES (1, 'East'), (2, 'East');
        INSERT INTO diagnoses VALUES (1, 1, 'asthma'), (2, 2, 'asthma'), (3, 2, 'asthma'), (4, 2, 'asthma');""",
    )
    Path("model.yaml").write_text(
        "metrics: [{name: cases, calculation: COUNT(diagnoses.id), table: diagnoses}]"
    )
    with Mcp("--db", path, "--semantic", "model.yaml") as server:
        assert "asthma" not in server.answer("describe_database")["schema"]
        answer = server.answer("query_metrics", metrics=["cases"], by=["wards.name"])
        assert answer["rows"] == [["East", 3], ["East", 1]]
        assert [finding["check"] for finding in answer["findings"]] == ["shared_label"]
