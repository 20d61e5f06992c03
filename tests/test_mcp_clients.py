"""The official MCP clients against the program: each, on each transport, in each era."""

import base64
import json
import struct
import threading
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler
from pathlib import Path

import jsonschema
import pytest

import explaining
from harness import PROGRAM, SHOP_POLICY, sqlite_rows, wait_until
from mcp_clients import PATIENCE, ProtocolError, python_client, typescript_client
from scripted_model import LoopbackServer
from serving import ENDLESS, Server
from test_databases import running_queries

BY_CHANNEL = "SELECT channel, COUNT(*) AS n FROM orders GROUP BY channel ORDER BY channel"
FANNED_OUT = "SELECT SUM(o.total_amount) FROM orders o JOIN order_items i ON i.order_id = o.id"
TRANSPORTS = ["stdio", "http"]


@pytest.fixture
def connector(isolated):
    with ExitStack() as stack:
        log = stack.enter_context(open("client.log", "w"))

        def connect(open_client, transport, revision, database, *options):
            options = [str(word) for word in ("--db", database, *SHOP_POLICY, *options)]
            if transport == "stdio":
                target = {"command": str(PROGRAM), "args": ["mcp", *options]}
            else:
                server = stack.enter_context(Server(*options))
                target = {"url": f"{server.url}/mcp", "token": server.token}
            client = stack.enter_context(open_client(target, revision, log))
            assert client.version() == revision
            return client

        yield connect
    # A client keeps its child's exit status to itself, but passes on what a sanitizer says.
    complaints = Path("client.log").read_text()
    assert not complaints, complaints


@pytest.fixture(
    params=[
        pytest.param((client, transport, revision), id=f"{client.__name__}-{transport}-{revision}")
        for client in (python_client, typescript_client)
        for transport in TRANSPORTS
        for revision in ("2026-07-28", "2025-11-25")
    ]
)
def connect(request, connector):
    return lambda database, *options: connector(*request.param, database, *options)


def document_in(result, is_error=False):
    assert result["isError"] == is_error, result
    assert json.loads(result["content"][0]["text"]) == result["structuredContent"]
    return result["structuredContent"]


def use(client, tool, is_error=False, **arguments):
    return document_in(client.start(tool, arguments).result(), is_error)


def true_rows(engine, sql):
    return [list(row) for row in engine.rows(engine.shop, sql)]


def test_every_tool(connect, sqlite, model):
    client = connect(sqlite.shop, *model.options())
    tools = {tool["name"]: tool for tool in client.tools()}
    unused = set(tools)

    def call(tool, **arguments):
        unused.discard(tool)
        jsonschema.validate(arguments, tools[tool]["inputSchema"])
        return use(client, tool, **arguments)

    (database,) = call("list_databases")["databases"]
    outline = json.dumps(call("describe_database", database=database["name"]))
    assert ("order_items" in outline, "revenue" in outline, "salaries" in outline) == (
        True,
        True,
        False,
    )
    assert call("validate_sql", sql=BY_CHANNEL)["status"] == "valid"
    by_channel = true_rows(sqlite, BY_CHANNEL)
    assert call("run_sql", sql=BY_CHANNEL)["rows"] == by_channel
    measured = call("query_metrics", metrics=["order_count"], by=["channel"])
    assert (measured["grade"], sorted(measured["rows"])) == ("grounded", by_channel)
    assert sorted(call("analyze", question="orders by channel")["rows"]) == by_channel

    first = call("ask", question="number of orders")
    assert first["rows"] == true_rows(sqlite, "SELECT COUNT(*) FROM orders")
    explaining.script(model, BY_CHANNEL, explaining.says())
    second = call(
        "follow_up", refinement="and where did they come from?", session_id=first["session_id"]
    )
    assert second["rows"] == by_channel
    turns = call("get_session", session_id=first["session_id"])["turns"]
    assert [turn["sql"] for turn in turns] == [first["sql"], second["sql"]]

    correction = {"wrong_sql": "SELECT 1", "correct_sql": BY_CHANNEL}
    assert call("correct_query", original_question="Which way do they buy?", **correction)["id"]
    assert not unused


def test_faults_come_back_as_results_that_say_how_to_mend_them(connect, sqlite):
    client = connect(sqlite.shop)
    faulty = use(client, "run_sql", is_error=True, sql=FANNED_OUT)
    (finding,) = (each for each in faulty["findings"] if each["severity"] == "error")
    assert (faulty["rows"], finding["check"], bool(finding["hint"])) == ([], "fan_out", True)
    assert use(client, "run_sql", sql=FANNED_OUT, accept_findings=True)["rows"]

    for tool, arguments, code in [
        ("run_sql", {"sql": "DELETE FROM orders"}, "write"),
        ("run_sql", {"sql": "SELECT * FROM salaries"}, "scope"),
        ("run_sql", {"sql": 1}, "usage"),
        ("get_session", {"session_id": "unheard-of"}, "not_found"),
    ]:
        assert use(client, tool, is_error=True, **arguments)["error"]["code"] == code
    with pytest.raises(ProtocolError) as refusal:
        use(client, "unheard_of")
    assert refusal.value.code == -32602

    without_model = use(client, "ask", question="Which products do people send back?")
    assert (without_model["rows"], "refunds" in without_model["context"]) == ([], True)


def test_a_chart_comes_as_an_image(connect, sqlite):
    client = connect(sqlite.shop)
    for tool, arguments in [
        ("analyze", {"question": "revenue by month"}),
        ("run_sql", {"sql": BY_CHANNEL, "chart_kind": "bar"}),
    ]:
        result = client.start(tool, arguments).result()
        _, image = result["content"]
        png = base64.b64decode(image["data"], validate=True)
        assert document_in(result)["rows"]
        assert (image["type"], image["mimeType"], png[:4]) == ("image", "image/png", b"\x89PNG")
        assert min(struct.unpack(">II", png[16:24])) >= 400


def test_progress_arrives_while_the_work_goes_on(connect, sqlite, model):
    may_answer = threading.Event()
    model.will_say(lambda _: may_answer.wait(PATIENCE) and BY_CHANNEL)
    client = connect(sqlite.shop, *model.options())
    call = client.start("ask", {"question": "Which way do they buy?"}, wants_progress=True)
    wait_until(lambda: call.progress)
    assert not call.outcome.done()
    may_answer.set()
    assert document_in(call.result())["rows"] == true_rows(sqlite, BY_CHANNEL)
    counts = [report["progress"] for report in call.progress]
    assert counts == sorted(set(counts))
    assert all(report["message"] for report in call.progress)


class SilentModel(BaseHTTPRequestHandler):
    """Says nothing, until the caller hangs up."""

    def do_POST(self):
        self.server.waiting.add(self)
        try:
            self.rfile.read()
        finally:
            self.server.waiting.remove(self)


def test_cancelling_reaches_the_database_and_the_model(connect, postgres):
    with LoopbackServer(SilentModel) as model:
        model.waiting = set()
        client = connect(
            postgres.shop, "--timeout", "120", "--model", "openai:silent", "--base-url", model.url
        )
        query = client.start("run_sql", {"sql": ENDLESS})
        question = client.start("ask", {"question": "Which way do they buy?"}, wants_progress=True)
        wait_until(lambda: running_queries(postgres.shop) == 1 and len(model.waiting) == 2)
        question.cancel()
        wait_until(lambda: not model.waiting)
        assert running_queries(postgres.shop) == 1
        query.cancel()
        wait_until(lambda: running_queries(postgres.shop) == 0)
    assert use(client, "run_sql", sql="SELECT 1")["rows"] == [[1]]


@pytest.mark.concurrent
def test_calls_overlap_and_each_gets_its_own_answer(connect, sqlite, model):
    count = 8
    every_path_has_asked = threading.Barrier(2 * count, timeout=PATIENCE)

    def reply(request):
        if explaining.wants_summary(request):
            return explaining.says()
        every_path_has_asked.wait()
        number = next(n for n in range(1, count + 1) if f"product {n} called" in request.text)
        return f"SELECT name FROM products WHERE id = {number}"

    model.will_say(reply)
    client = connect(sqlite.shop, *model.options())
    calls = [
        client.start("ask", {"question": f"What is product {n} called?"}, wants_progress=n % 2)
        for n in range(1, count + 1)
    ]
    names = sqlite_rows(sqlite.shop, f"SELECT name FROM products WHERE id <= {count} ORDER BY id")
    assert [document_in(call.result())["rows"] for call in calls] == [[[*row]] for row in names]


@pytest.mark.parametrize("transport", TRANSPORTS)
@pytest.mark.parametrize("revision", ["2025-06-18", "2025-03-26"])
def test_earlier_revisions(connector, sqlite, transport, revision):
    client = connector(typescript_client, transport, revision, sqlite.shop)
    assert use(client, "run_sql", sql=BY_CHANNEL)["rows"] == true_rows(sqlite, BY_CHANNEL)
