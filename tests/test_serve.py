"""The HTTP server: routes, streams, limits, its gate, and how it stops."""

import re
import socket
import threading
from urllib.parse import urlencode

import pytest

from explaining import says, wants_summary
from harness import SHOP_POLICY, document, querent, wait_until
from scripted_model import Raw, act
from serving import ENDLESS, PASSWORD, STATELESS, Server, events_in, message, response_of

COUNT = "SELECT COUNT(*) AS n FROM orders"
FAN_OUT = "SELECT SUM(o.total_amount) FROM orders o JOIN order_items i ON i.order_id = o.id"
RUNNING = "SELECT COUNT(*) FROM pg_stat_activity WHERE state = 'active' AND query LIKE 'WITH REC%'"


@pytest.fixture
def shop(sqlite):
    with Server("--db", sqlite.shop, *SHOP_POLICY) as server:
        yield server


@pytest.fixture
def held_model(model):
    """Answers only once it is released."""
    model.release = threading.Event()
    model.will_say(lambda _: model.release.wait(60) and act("answer", COUNT))
    yield model
    model.release.set()


def gauge(server, name):
    return int(re.search(rf"^querent_requests_{name} (\d+)", server.get("/metrics").text, re.M)[1])


def test_a_route_gives_the_same_document_as_its_command(shop, sqlite):
    served = shop.post("metrics/query", {"metrics": ["revenue"], "by": ["tier"]}).json
    typed = document(
        "metrics", "query", "--db", sqlite.shop, *SHOP_POLICY, "revenue", "--by", "tier"
    )
    assert served["rows"]
    assert served | {"receipt": None, "exit": 0} == typed | {"receipt": None}


def test_the_schema_routes_keep_to_the_scope(shop):
    assert shop.get("databases/").json["databases"] == [{"name": "data", "default": True}]
    names = [table["name"] for table in shop.get("databases/tables?db=data").json["items"]]
    assert "orders" in names
    assert "salaries" not in names
    assert [t["name"] for t in shop.get("databases/data/schema?search=refunds").json["tables"]] == [
        "refunds"
    ]
    assert shop.get("metrics").json["items"][0]["name"] == "revenue"


def test_what_is_not_an_answer_has_a_status_that_says_so(shop):
    for path, body, status, code in [
        ("sql", {"sql": FAN_OUT}, 422, "finding"),
        ("sql", {"sql": "DROP TABLE orders"}, 422, "write"),
        ("validate", {"sql": "SELECT * FROM salaries"}, 422, "scope"),
        ("ask", {"question": "Who is loyal?"}, 422, "needs_model"),
        ("ask", {"question": "x" * 9000}, 422, "limit"),
        ("ask", {}, 400, "usage"),
        ("ask", {"question": "revenue", "chart": "/tmp/chart.png"}, 400, "usage"),
        ("sql", {"sql": COUNT, "timeout": 31}, 400, "usage"),
        ("sql", {"sql": COUNT, "database": "postgres://localhost/other"}, 404, "not_found"),
        ("sql", {"sql": ENDLESS, "timeout": 0.05}, 422, "timeout"),
        ("sql", b'{"sql": "SELECT 1", "sql": "SELECT 2"}', 400, "usage"),
        ("sql", b'{"sql": "SELECT 1\\u0000"}', 400, "usage"),
        ("sql", b"[]", 400, "usage"),
        ("sql", b"\xff", 400, "usage"),
        ("sql?sql=SELECT+1", None, 400, "usage"),
        ("sql", b" " * (5 << 20), 413, "limit"),
    ]:
        response = shop.post(path, body)
        assert (response.status, response.json["error"]["code"]) == (status, code), response.text
        assert response.json["rows"] == []
        assert "--" not in response.json["error"]["hint"]
    assert shop.post("sql", {"sql": FAN_OUT, "accept_findings": True}).status == 200


def test_unknown_routes_methods_and_fields(shop):
    assert shop.get("nothing").status == 404
    assert shop.get("databases/%ff/schema").status == 404
    assert (shop.get("ask").status, shop.get("ask").headers["Allow"]) == (405, "POST")
    assert shop.get("/mcp").status == 405
    for query in ("db=data&db=data", "db=%ff", "db=data%00x", "bd=data", "db"):
        assert shop.get(f"databases/tables?{query}").status == 400


def test_a_stream_gives_rows_before_the_summary_is_written(sqlite, model):
    release = threading.Event()
    sql = "SELECT channel, COUNT(*) AS n FROM orders GROUP BY channel"
    model.will_say(
        lambda request: (
            release.wait(60) and says("There are {f1} channels.")
            if wants_summary(request)
            else act("answer", sql)
        )
    )
    with Server("--db", sqlite.shop, *model.options()) as server:
        connection = server.send("POST", "chat/stream", {"question": "Orders by channel?"})
        response, early = connection.getresponse(), b""
        while b"event: chart" not in early:
            early += response.readline()
        release.set()
        text = (early + response.read()).decode()
    events = events_in(text)
    assert re.fullmatch(
        r"(status )+result chart (status )*(token )+done ",
        "".join(f"{name} " for name, _ in events),
    )
    answer = events[-1][1]["answer"]
    assert "".join(data["text"] for name, data in events if name == "token") == answer["summary"]
    assert dict(events)["result"]["rows"] == answer["rows"]


def test_a_stream_ends_with_its_error_and_a_mistake_starts_none(shop):
    events = shop.post("sql", {"sql": FAN_OUT}, headers={"Accept": "text/event-stream"}).events
    assert [name for name, _ in events if name != "status"] == ["error", "done"]
    assert dict(events)["error"]["error"]["code"] == "finding"
    assert shop.post("chat/stream", {"question": 5}).status == 400


def test_a_models_failure_is_a_bad_gateway(sqlite, model):
    model.will_say(Raw(401, {"error": {"message": "wrong key"}}))
    with Server("--db", sqlite.shop, *model.options()) as server:
        response = server.post("ask", {"question": "How many orders?"})
    assert (response.status, response.json["error"]["code"]) == (502, "model_auth")


def test_a_request_never_downloads_a_model(sqlite, model):
    hub = {"QUERENT_MODEL": "local", "HF_ENDPOINT": model.url, "QUERENT_LLAMA_SERVER": "/bin/true"}
    with Server("--db", sqlite.shop, env=hub) as server:
        wait_until(lambda: any("notice" in line for line in server.log))
        error = server.post("ask", {"question": "How many orders?"}).json["error"]
        assert "not been downloaded" in error["message"]
        assert server.post("sql", {"sql": COUNT}).status == 200


@pytest.mark.concurrent
@pytest.mark.parametrize("way", ["json", "events", "mcp"])
def test_hanging_up_cancels_the_query_in_the_database(postgres, way):
    call = {"name": "run_sql", "arguments": {"sql": ENDLESS}, "_meta": STATELESS}
    routing = {
        "MCP-Protocol-Version": "2026-07-28",
        "Mcp-Method": "tools/call",
        "Mcp-Name": "run_sql",
    }
    path, body, headers = {
        "json": ("sql", {"sql": ENDLESS}, {}),
        "events": ("sql", {"sql": ENDLESS}, {"Accept": "text/event-stream"}),
        "mcp": ("/mcp", message("tools/call", call, 1), routing),
    }[way]
    with Server("--db", postgres.shop) as server:
        connection = server.send("POST", path, body, headers=headers)
        wait_until(lambda: postgres.rows(postgres.shop, RUNNING) == [(1,)])
        connection.close()
        wait_until(lambda: postgres.rows(postgres.shop, RUNNING) == [(0,)], 10)
        wait_until(lambda: [line["status"] for line in server.log] == [499])


@pytest.mark.concurrent
def test_before_2026_only_its_own_session_cancels_a_call(shop):
    def cancel(session):
        note = message("notifications/cancelled", {"requestId": 1})
        assert shop.post("/mcp", note, headers={"Mcp-Session-Id": session}).status == 202

    session = shop.post("/mcp", message("initialize", {}, 0)).headers["Mcp-Session-Id"]
    call = message("tools/call", {"name": "run_sql", "arguments": {"sql": ENDLESS}}, 1)
    connection = shop.send("POST", "/mcp", call, headers={"Mcp-Session-Id": session})
    wait_until(lambda: gauge(shop, "running") == 1)
    connection.close()
    cancel("another")
    threading.Event().wait(0.3)
    assert gauge(shop, "running") == 1
    cancel(session)
    wait_until(lambda: gauge(shop, "running") == 0, 10)


@pytest.mark.concurrent
def test_past_the_queue_the_answer_is_503(sqlite, held_model):
    question = {"question": "How many orders?", "no_summary": True}
    with Server("--db", sqlite.shop, *held_model.options(), "--workers", 2, "--queue", 1) as server:
        taken = [server.send("POST", "ask", question) for _ in range(3)]
        wait_until(lambda: (gauge(server, "running"), gauge(server, "waiting")) == (2, 1))
        for path in ("ask", "chat/stream"):
            refused = server.post(path, question)
            assert (refused.status, refused.headers["Retry-After"]) == (503, "1")
        assert server.get("/health", token=None).status == 200
        held_model.release.set()
        assert [response_of(connection).status for connection in taken] == [200] * 3


def refuses_connections(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) != 0


@pytest.mark.concurrent
def test_stopping_lets_work_finish_and_then_cancels_the_rest(sqlite, held_model):
    with Server("--db", sqlite.shop, *held_model.options()) as server:
        asking = server.send("POST", "ask", {"question": "How many orders?", "no_summary": True})
        endless = server.send("POST", "sql", {"sql": ENDLESS})
        wait_until(lambda: gauge(server, "running") == 2)
        server.stop()
        wait_until(lambda: refuses_connections(server.port))
        held_model.release.set()
        assert response_of(asking).json["status"] == "answered"
        cancelled = response_of(endless)
        assert (cancelled.status, cancelled.json["error"]["code"]) == (503, "cancelled")
        server.process.wait(30)


def test_host_and_origin_are_checked(sqlite):
    options = ["--allow-host", "data.example.com", "--allow-origin", "https://App.example.com:443/"]
    with Server("--db", sqlite.shop, *options) as server:
        for headers, status in [
            ({"Host": "localhost:1"}, 200),
            ({"Host": "[::1]:8000"}, 200),
            ({"Host": "Data.example.com", "Origin": "https://data.example.com"}, 200),
            ({"Origin": server.url}, 200),
            ({"Host": "other.example.com"}, 403),
            ({"Host": "localhost.example.com"}, 403),
            ({"Host": "other.example.com@localhost"}, 403),
            ({"Origin": "http://app.example.com"}, 403),
            ({"Origin": "http://localhost:3000"}, 403),
            ({"Origin": "null"}, 403),
        ]:
            for response in (
                server.get("databases", headers=headers),
                server.post("/mcp", message("ping", id=1), headers=headers),
            ):
                assert response.status == status, headers
                assert "Access-Control-Allow-Origin" not in response.headers
        site = {"Origin": "https://app.example.com"}
        preflight = server.request("OPTIONS", "ask", token=None, headers=site)
        assert (preflight.status, preflight.headers["Access-Control-Allow-Origin"]) == (
            204,
            site["Origin"],
        )
        assert "Authorization" in preflight.headers["Access-Control-Allow-Headers"]


def test_the_first_start_prints_a_link_that_works_once(sqlite):
    form = urlencode({"username": "owner", "password": PASSWORD}).encode()
    with Server("--db", sqlite.shop, admin=False) as server:
        link = re.search(r"/setup\?token=\S+", server.banner)[0]
        assert "<form" in server.get(link).text
        assert server.post("/setup?token=guess", form).status in (401, 403)
        assert "<b>" not in server.post(link, b"%3Cb%3E=1").text
        assert server.post(link, form).status == 200
        assert server.post(link, form.replace(b"owner", b"second")).status in (401, 403)
        assert server.post("auth/login", {"username": "owner", "password": PASSWORD}).status == 200
        assert link.split("=")[1] not in server.err
    with Server("--db", sqlite.shop, admin=False) as server:
        assert "setup" not in server.banner


def test_the_log_and_the_figures_count_requests_and_hold_none_of_their_text(shop):
    forwarded = {"X-Forwarded-For": "192.0.2.1"}
    response = shop.post("sql", {"sql": "SELECT 'hush'"}, headers=forwarded)
    shop.get("databases/hush/schema?search=hush")
    shop.post("auth/login", b'{"password": hush}')
    wait_until(lambda: len(shop.log) == 3)
    (line,) = (line for line in shop.log if line["id"] == response.headers["X-Request-Id"])
    assert (line["route"], line["status"], line["user"], line["address"]) == (
        "/api/v1/sql",
        200,
        "admin",
        "127.0.0.1",
    )
    figures = shop.get("/metrics").text
    assert (
        'querent_http_requests_total{method="POST",route="/api/v1/sql",status="200"} 1' in figures
    )
    assert 'querent_answers_total{status="answered",grade="checked"} 1' in figures
    assert (
        'querent_http_request_duration_seconds_bucket{route="/api/v1/sql",le="+Inf"} 1' in figures
    )
    assert "hush" not in shop.err + figures
    assert shop.token not in shop.err


def test_a_trusted_proxy_gives_the_address(sqlite):
    with Server("--db", sqlite.shop, "--trust-proxy") as server:
        server.get("databases", headers={"X-Forwarded-For": "192.0.2.9, 192.0.2.1"})
        wait_until(lambda: [line["address"] for line in server.log] == ["192.0.2.1"])


def test_a_server_that_cannot_start_says_why(shop, sqlite):
    for options, status, words in [
        (["--db", sqlite.shop, "--port", str(shop.port)], 3, "could not listen"),
        (["--db", sqlite.shop, "--port", "70000"], 2, "--port must be"),
        (["--db", sqlite.shop, "--allow-origin", "*"], 2, "not an origin"),
        (["--db", sqlite.shop, "--tools", "some"], 2, "no set of tools"),
        ([], 3, "no database is given"),
    ]:
        run = querent("serve", "--model", "none", *options)
        assert (run.status, words in run.err) == (status, True), run.err
