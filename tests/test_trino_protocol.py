"""Paths of Trino's protocol that a real server seldom takes, on a mock."""

import base64
import json
import ssl
import subprocess
import threading
import time
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from harness import querent, refusal_of, rows_of, run_sql
from scripted_model import Raw

QUERY = "SELECT 7"
COLUMNS = [{"name": "n", "typeSignature": {"rawType": "bigint", "arguments": []}}]
HANG_UP = Raw(0, "")


def page(**fields):
    return Raw(200, {"id": "q", **fields})


def failure(name, message="it went wrong"):
    return page(error={"errorName": name, "message": message})


def table(*rows):
    columns = [{"name": "c", "typeSignature": {"rawType": "varchar"}}] * len(
        rows[0] if rows else "c"
    )
    return page(columns=columns, data=rows)


@dataclass
class Request:
    method: str
    path: str
    headers: object
    body: str
    at: float


class Handler(BaseHTTPRequestHandler):
    def respond(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        request = Request(self.command, self.path, self.headers, body, time.monotonic())
        self.server.requests.append(request)
        reply = self.server.reply_to(request)
        if reply is HANG_UP:
            return
        self.send_response(reply.status)
        for name, value in reply.headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(reply.body).encode())

    do_GET = do_POST = do_DELETE = respond

    def log_message(self, *_):
        pass


class Mock(ThreadingHTTPServer):
    """Answers QUERY and its pages from `script`, whose last reply repeats, and any other statement
    with the first of `catalog` whose key is in it."""

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.address = f"127.0.0.1:{self.server_port}"
        self.url = f"trino://ann@{self.address}/hive/sales"
        self.next = f"{'https' if tls else 'http'}://{self.address}/next"
        self.requests = []
        self.script = [page(columns=COLUMNS, data=[[7]])]
        self.catalog = {
            "START": Raw(200, {"id": "q"}, {"X-Trino-Started-Transaction-Id": "t1"}),
            "schemata": table(["999", "sales"]),
        }
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def reply_to(self, request):
        if request.method == "DELETE":
            return Raw(204, "")
        if request.method == "GET" or request.body == QUERY:
            return self.script.pop(0) if len(self.script) > 1 else self.script[0]
        return next((reply for key, reply in self.catalog.items() if key in request.body), table())

    def for_query(self):
        return [r for r in self.requests if r.method != "POST" or r.body == QUERY]

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


@pytest.fixture
def mock():
    with Mock() as server:
        yield server


def test_a_query_is_labelled_limited_and_read_only(mock):
    assert rows_of(mock.url, QUERY, "--timeout", "9") == [[7]]
    begin, query, end = mock.requests[-3:]
    assert (begin.body, end.body) == ("START TRANSACTION READ ONLY", "ROLLBACK")
    names = ["Transaction-Id", "Source", "User", "Catalog", "Schema", "Time-Zone"]
    assert [query.headers[f"X-Trino-{name}"] for name in names] == [
        "t1",
        "querent",
        "ann",
        "hive",
        "sales",
        "UTC",
    ]
    limit = query.headers["X-Trino-Session"].removeprefix("query_max_run_time=")
    assert 5000 < int(limit.removesuffix("ms")) < 11000


def test_nothing_runs_outside_a_transaction(mock):
    mock.catalog["START"] = page()
    assert "read-only transaction" in run_sql(mock.url, QUERY)["error"]["message"]
    assert [request.body for request in mock.requests] == ["START TRANSACTION READ ONLY"]


def test_passing_faults_lose_and_repeat_no_rows(mock):
    mock.script = [
        Raw(503, ""),
        page(nextUri=mock.next, stats={"state": "FINISHED"}),
        page(nextUri=mock.next, columns=COLUMNS, data=[[1]]),
        Raw(502, ""),
        HANG_UP,
        page(nextUri=mock.next, columns=COLUMNS),
        Raw(504, ""),
        page(columns=COLUMNS, data=[[2]]),
    ]
    assert rows_of(mock.url, QUERY) == [[1], [2]]


def test_retry_after_is_kept_to(mock):
    mock.script.insert(0, Raw(429, "", {"Retry-After": "1"}))
    assert rows_of(mock.url, QUERY) == [[7]]
    first, second = mock.for_query()
    assert second.at - first.at >= 1


def test_a_wait_past_the_deadline_fails_at_once(mock):
    mock.script = [Raw(429, "", {"Retry-After": "30"})]
    assert run_sql(mock.url, QUERY, "--timeout", "20", timeout=10)["error"]["code"] == "busy"
    assert len(mock.for_query()) == 1


def test_a_query_that_the_server_forgot_runs_again_unless_rows_came(mock):
    mock.script[:0] = [page(nextUri=mock.next, columns=COLUMNS), Raw(404, "")]
    assert rows_of(mock.url, QUERY) == [[7]]
    mock.script[:0] = [page(nextUri=mock.next, columns=COLUMNS, data=[[1]]), Raw(410, "")]
    answer = run_sql(mock.url, QUERY)
    assert (answer["error"]["code"], answer["rows"]) == ("connection", [])


@pytest.mark.parametrize(
    ("reply", "code"),
    [
        (failure("DIVISION_BY_ZERO"), "database"),
        (failure("EXCEEDED_TIME_LIMIT"), "timeout"),
        (failure("QUERY_QUEUE_FULL"), "busy"),
        (Raw(401, "Unauthorized"), "config"),
        (Raw(200, "<html>"), "connection"),
        (page(), "connection"),
        (page(columns=COLUMNS, data=[[1, 2]]), "connection"),
        (page(columns=COLUMNS, data={"encoding": "json", "segments": []}), "connection"),
    ],
)
def test_no_failure_passes_for_a_result(mock, reply, code):
    mock.script = [reply]
    assert run_sql(mock.url, QUERY)["error"]["code"] == code


def test_the_cap_cancels_the_query(mock):
    mock.script = [page(nextUri=mock.next, columns=COLUMNS, data=[[1], [2]])]
    assert run_sql(mock.url, QUERY, "--max-rows", "3")["truncated"]
    assert [request.method for request in mock.for_query()] == ["POST", "GET", "DELETE"]


def test_no_other_server_is_visited(mock):
    with Mock() as other:
        for reply in (
            page(nextUri=other.next),
            page(nextUri=f"http://{mock.address}@{other.address}/next"),
            Raw(307, "", {"Location": other.next}),
        ):
            mock.script = [reply]
            assert run_sql(mock.url, QUERY, env={"QUERENT_DB_PASSWORD": "pw"})["status"] == "failed"
        assert other.requests == []


@pytest.mark.parametrize(
    ("form", "authorization"),
    [
        ("ann:s3 cr@t@{}", "Basic " + base64.b64encode(b"ann:s3 cr@t").decode()),
        ("{}?token=s3cret", "Bearer s3cret"),
        ("ann@{}?auth=token&token=s3cret", "Bearer s3cret"),
        ("ann:eyJh.s3.c@{}", "Bearer eyJh.s3.c"),
    ],
)
def test_credentials_are_sent_and_never_shown(mock, form, authorization):
    mock.script = [page(nextUri=mock.next), Raw(401, f"bad {authorization}")]
    run = querent("sql", "--db", "trino://" + form.format(f"{mock.address}/hive/sales"), QUERY)
    assert {request.headers["Authorization"] for request in mock.requests} == {authorization}
    assert "refused the credentials" in run.err
    assert "s3" not in run.out + run.err


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        # The mock itself, by a spelling that is not known to be this machine.
        ("ann:pw@127.1:{}/hive", "without TLS"),
        ("ann:pw@127.0.0.1:{}/hive?ssl=true", "could not reach Trino at https://"),
        ("ann@127.0.0.1:{}", "names no catalog"),
        ("ann@127.0.0.1:{}/hive?ssl=maybe", '"ssl" parameter'),
        ("ann%0d%0aX:pw@127.0.0.1:{}/hive?auth=token", "line break"),
    ],
)
def test_urls_that_send_no_statement(mock, form, cause):
    url = "trino://" + form.format(mock.server_port)
    assert cause in run_sql(url, QUERY)["error"]["message"]
    assert mock.requests == []


def test_tls_is_verified_and_never_dropped(tmp_path):
    make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    make += " -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem"
    subprocess.run(make.split(), check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain("cert.pem", "key.pem")
    trusting = {"SSL_CERT_FILE": str(tmp_path / "cert.pem"), "QUERENT_DB_PASSWORD": "pw"}
    with Mock(tls) as mock:
        url = f"{mock.url}?SSL=true"
        assert "certificate" in run_sql(url, QUERY)["error"]["message"]
        assert mock.requests == []
        mock.script.insert(0, page(nextUri=mock.next))
        assert rows_of(url, QUERY, env=trusting) == [[7]]
        mock.script = [page(nextUri=mock.next.replace("https", "http"))]
        assert "another server" in run_sql(url, QUERY, env=trusting)["error"]["message"]


def test_a_catalog_of_many_schemas_is_not_crawled(mock):
    mock.catalog["schemata"] = table(["999", "\x1f".join(f"s{n}" for n in range(31))])
    assert "31 schemas" in run_sql(mock.url.removesuffix("/sales"), QUERY)["error"]["message"]
    assert not [request for request in mock.requests if "columns" in request.body]


def test_exclusion_follows_materialized_views(mock):
    names = ["pay", "copy", "other"]
    mock.catalog |= {
        "information_schema.tables": table(*(["sales", name, False, None] for name in names)),
        "information_schema.columns": table(
            *(["sales", name, "n", "bigint", False, None] for name in names)
        ),
        "materialized_views": table(["sales", "copy", "SELECT n FROM hive.sales.pay"]),
    }
    assert refusal_of(mock.url, "SELECT n FROM copy", "--exclude", "pay") == "scope"
    assert refusal_of(mock.url, "SELECT n FROM other", "--exclude", "pay") is None
    mock.catalog["materialized_views"] = failure("PERMISSION_DENIED")
    assert refusal_of(mock.url, "SELECT n FROM copy", "--exclude", "pay") == "scope"
    assert refusal_of(mock.url, "SELECT n FROM copy") is None
