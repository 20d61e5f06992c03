"""Snowflake's SQL API v2 on loopback, written from its documentation. Its roles may only read."""

import base64
import gzip
import hashlib
import json
import socket
import threading
import uuid
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import jwt
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from snowflake_warehouse import StatementError, Warehouse

PATH = "/api/v2/statements"
TOKENS = {"PROGRAMMATIC_ACCESS_TOKEN": "pat-7f3a9c", "OAUTH": "oauth-51be02"}
ROLES = ("READER", "SYSADMIN")
PARAMETERS = {
    "binary_output_format",
    "client_result_chunk_size",
    "multi_statement_count",
    "query_tag",
    "rows_per_resultset",
    "timezone",
    "use_cached_result",
}
PARTITION_ROWS = 500


def failure(status, code, message):
    return status, {"code": code, "message": message}


def fingerprint(public_key):
    der = public_key.public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)
    return "SHA256:" + base64.b64encode(hashlib.sha256(der).digest()).decode()


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: object
    body: dict

    @property
    def sql(self):
        return self.body.get("statement", "")


@dataclass
class Statement:
    request: Request
    handle: str = field(default_factory=lambda: str(uuid.uuid4()))
    done: threading.Event = field(default_factory=threading.Event)
    cursor: object = None
    failure: tuple | None = None
    row_type: list = field(default_factory=list)
    rows: list = field(default_factory=list)

    def stop(self, *reason):
        if not self.done.is_set():
            self.failure = self.failure or failure(*reason)
        # An interrupt that comes before the query starts is lost.
        while not self.done.wait(0.01):
            with suppress(Exception):
                self.cursor.interrupt()

    def running(self):
        return 202, {
            "code": "333334",
            "message": "Asynchronous execution in progress.",
            "statementHandle": self.handle,
            "statementStatusUrl": f"{PATH}/{self.handle}",
        }

    def result(self, partition):
        starts = range(0, len(self.rows) or 1, PARTITION_ROWS)
        parts = [self.rows[start : start + PARTITION_ROWS] for start in starts]
        if partition:
            return 200, {"data": parts[partition]}
        return 200, {
            "code": "090001",
            "message": "Statement executed successfully.",
            "statementHandle": self.handle,
            "resultSetMetaData": {
                "format": "jsonv2",
                "numRows": len(self.rows),
                "rowType": self.row_type,
                "partitionInfo": [{"rowCount": len(part)} for part in parts],
            },
            "data": parts[0],
        }


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    wbufsize = -1

    def handle(self):
        self.server.sockets.add(self.connection)
        with suppress(ConnectionError):
            super().handle()
        self.server.sockets.discard(self.connection)

    def do_GET(self):
        url = urlsplit(self.path)
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        request = Request(self.command, url.path, dict(parse_qsl(url.query)), self.headers, body)
        self.server.requests.append(request)
        reply = self.server.intercept(request, self.server.answer)
        if reply is None:
            self.close_connection = True
            return
        payload = json.dumps(reply[1]).encode()
        self.send_response(reply[0])
        self.send_header("Content-Type", "application/json")
        if "partition" in request.query:
            payload = gzip.compress(payload, 1)
            self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Length", str(len(payload)))
        self.end_headers()
        self.wfile.write(payload)

    def do_POST(self):
        self.do_GET()

    def log_message(self, *_):
        pass


class StandIn(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.warehouse = Warehouse()
        self.public_keys = {}  # by ACCOUNT.USER
        self.requests = []
        self.statements = {}
        self.by_request_id = {}
        self.sockets = set()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        for statement in self.running():
            statement.stop(422, "000604", "SQL execution canceled")
        self.disconnect()
        self.server_close()

    def url(self, database, secret=TOKENS["PROGRAMMATIC_ACCESS_TOKEN"]):
        user = f"reader:{secret}" if secret else "reader"
        return f"snowflake://{user}@127.0.0.1:{self.server_port}/{database}/public?warehouse=small"

    def running(self):
        return [each for each in list(self.statements.values()) if not each.done.is_set()]

    def disconnect(self):
        for connection in list(self.sockets):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def intercept(self, request, answer):
        """Tests replace this to alter a reply, or to drop the connection by returning None."""
        return answer(request)

    def answer(self, request):
        if refusal := self.authenticate(request.headers):
            return refusal
        if (request.method, request.path) == ("POST", PATH):
            return self.submit(request)
        handle, _, action = request.path.removeprefix(PATH + "/").partition("/")
        statement = self.statements.get(handle)
        if not statement:
            return failure(404, "000709", f"Statement {handle} not found")
        if (request.method, action) == ("POST", "cancel"):
            statement.stop(422, "000604", "SQL execution canceled")
            return 200, {"statementHandle": handle}
        if not statement.done.wait(0.05):
            return statement.running()
        return statement.failure or statement.result(int(request.query.get("partition", 0)))

    def authenticate(self, headers):
        scheme, _, token = headers.get("Authorization", "").partition(" ")
        kind = headers.get("X-Snowflake-Authorization-Token-Type")
        if scheme != "Bearer":
            return failure(400, "390146", "Bearer token is missing.")
        if kind == "KEYPAIR_JWT":
            return None if self.verify(token) else failure(401, "390144", "JWT token is invalid.")
        if token in ([TOKENS.get(kind)] if kind else TOKENS.values()):
            return None
        return failure(401, "390303", "Invalid access token.")

    def verify(self, token):
        try:
            subject = jwt.decode(token, options={"verify_signature": False})["sub"]
            key = self.public_keys[subject]
            claims = jwt.decode(token, key, ["RS256"], issuer=f"{subject}.{fingerprint(key)}")
            return claims["exp"] - claims["iat"] <= 3600
        except (jwt.InvalidTokenError, KeyError):
            return False

    def submit(self, request):
        if request.body.get("parameters", {}).keys() - PARAMETERS:
            return failure(400, "391917", "Invalid parameter.")
        if request.body.get("role", ROLES[0]) not in ROLES:
            return failure(400, "390186", "The role is not granted to this user.")
        request_id = request.query.get("requestId")
        statement = request.query.get("retry") == "true" and self.by_request_id.get(request_id)
        if not statement:
            statement = Statement(request)
            self.statements[statement.handle] = self.by_request_id[request_id] = statement
            threading.Thread(target=self.execute, args=(statement,), daemon=True).start()
        if request.query.get("async") == "true" or not statement.done.wait(45):
            return statement.running()
        return statement.failure or statement.result(0)

    def execute(self, statement):
        reason = (408, "000630", "Statement reached its statement or warehouse timeout.")
        timer = threading.Timer(statement.request.body.get("timeout", 60), statement.stop, reason)
        timer.start()
        try:
            statement.row_type, statement.rows = self.run(statement)
        except Exception as error:  # whatever sqlglot, fakesnow or DuckDB raise
            code = getattr(error, "code", "002043")
            statement.failure = statement.failure or failure(422, code, str(error))
        timer.cancel()
        statement.done.set()

    def run(self, statement):
        body, sql = statement.request.body, statement.request.sql
        parameters = body.get("parameters", {})
        if body.get("warehouse") != "SMALL" and "FROM" in sql.upper():
            raise StatementError("000606", "No active warehouse selected in the current session.")
        # A database or schema that does not exist is left unset, with no error.
        named = self.warehouse.databases.get(body.get("database"))
        database = named or next(iter(self.warehouse.databases.values()))
        schema = body.get("schema", "PUBLIC")
        session = {
            "CURRENT_VERSION": "9.0.0",
            "CURRENT_DATABASE": named and body["database"],
            "CURRENT_SCHEMA": schema if named and schema in named.schemas else None,
            "IS_ROLE_IN_SESSION": body.get("role") == "SYSADMIN",
        }
        with database.cursor(session["CURRENT_SCHEMA"] or "main") as statement.cursor:
            zone = parameters.get("timezone", "America/Los_Angeles")
            statement.cursor.execute(f"SET SESSION TimeZone = '{zone}'")
            return database.run(
                statement.cursor, sql, session, parameters.get("rows_per_resultset")
            )
