"""Every route in the OpenAPI document, as nobody, as a user and as another user."""

import re
from pathlib import Path

import pytest

from harness import make_sqlite, wait_until
from serving import PASSWORD, Server, add_user, message

PUBLIC = {"GET /health", "POST /api/v1/auth/login", "POST /api/v1/auth/setup"}
SQL = "SELECT SUM(amount) FROM takings"
SECRETS = ("takings", "4242", "private words", "north")

# What a user who has "north" may do, and nothing else. A route that is added needs an admin until it
# is listed here.
OF_ANY_USER = {
    *("GET databases", "GET settings/validate", "GET conversations", "GET auth/me"),
    *("GET auth/tokens", "POST auth/tokens", "PUT auth/password", "POST auth/logout"),
}
OF_THE_OWNER = {
    *("POST ask", "POST analyze", "POST follow-up", "POST chat/stream", "POST sql"),
    *("POST validate", "POST metrics/query", "GET metrics", "POST feedback"),
    *("GET databases/tables", "GET databases/{database}/schema", "POST conversations"),
    *("GET sessions/{session_id}", "GET conversations/{id}/messages"),
    *("DELETE conversations/{id}", "DELETE auth/tokens/{id}"),
}


@pytest.fixture
def server():
    make_sqlite("north.db", "CREATE TABLE takings (amount INT); INSERT INTO takings VALUES (4242);")
    make_sqlite("south.db", "CREATE TABLE visits (n INT);")
    Path("querent.yaml").write_text(
        "connections:\n  north: {url: north.db}\n  south: {url: south.db}\n"
    )
    Path("semantic_models").mkdir()
    Path("semantic_models/north.yaml").write_text(
        "database: north\nmetrics: [{name: income, calculation: SUM(takings.amount), table: takings}]"
    )
    with Server() as running:
        running.user = add_user("user", "--grant", "north")
        running.other = add_user("other", "--grant", "south")
        running.post("ask", {"question": "private words", "session_id": "mine"}, token=running.user)
        running.post("ask", {"question": "income", "session_id": "mine"}, token=running.user)
        running.spare = running.post("auth/tokens", {}, token=running.user).json["id"]
        yield running


def walk(server, token):
    """Each route's response to arguments that are right for the user's own things."""
    values = {
        **{"database": "north", "db": "north", "session_id": "mine", "sql": SQL},
        **{"question": "income", "refinement": "income", "metrics": ["income"]},
        **{"original_question": "How much?", "correct_sql": SQL, "username": "user"},
        **{"current_password": PASSWORD, "new_password": PASSWORD + "!"},
    }
    routes = [
        (method.upper(), path, entry)
        for path, entries in server.get("/openapi.json").json["paths"].items()
        for method, entry in entries.items()
    ]
    responses = {}
    for method, path, entry in sorted(
        routes, key=lambda route: ("logout" in route[1], route[0] == "DELETE")
    ):
        known = values | {"id": server.spare if "tokens" in path else "mine"}
        query = "&".join(
            f"{p['name']}={known[p['name']]}"
            for p in entry.get("parameters", [])
            if p["in"] == "query" and p["name"] in known
        )
        schema = entry.get("requestBody", {}).get("content", {}).get("application/json", {})
        body = {
            name: known[name]
            for name in schema.get("schema", {}).get("properties", {})
            if name in known
        }
        responses[f"{method} {path}"] = server.request(
            method, f"{path.format(**known)}?{query}", body or None, token=token
        )
    return responses


def allowed(responses):
    return {
        re.sub("/api/v1/", "", route)
        for route, response in responses.items()
        if response.status < 300 and route not in PUBLIC
    }


@pytest.mark.parametrize("token", [None, "qrt_unheard_of"])
def test_nobody_gets_in(server, token):
    responses = walk(server, token)
    responses["POST /mcp"] = server.post("/mcp", message("tools/list", id=1), token=token)
    assert len(responses) > 35
    for route, response in responses.items():
        assert (response.status == 401) == (route not in PUBLIC), route
        assert not any(secret in response.text for secret in SECRETS)
    assert responses["POST /mcp"].headers["WWW-Authenticate"].startswith("Bearer")


def test_a_user_reaches_their_own_things_and_none_of_an_admins(server):
    responses = walk(server, server.user)
    assert allowed(responses) == OF_ANY_USER | OF_THE_OWNER
    assert {r.status for route, r in responses.items() if route not in PUBLIC} == {200, 403}
    assert not any("south" in response.text for response in responses.values())


def test_another_user_reaches_nothing_of_theirs(server):
    responses = walk(server, server.other)
    assert allowed(responses) == OF_ANY_USER
    for route, response in responses.items():
        assert not any(secret in response.text for secret in SECRETS[:3]), route
    assert len(server.get("sessions/mine", token=server.user).json["turns"]) == 2


def test_a_database_without_a_grant_reads_as_one_that_does_not_exist(server):
    closed, absent = (
        server.tool("run_sql", server.other, sql=SQL, database=name)["structuredContent"]["error"]
        for name in ("north", "nerth")
    )
    assert closed == absent | {"message": absent["message"].replace("nerth", "north")}
    assert server.tool("list_databases", server.other)["structuredContent"]["databases"] == [
        {"name": "south", "default": True}
    ]
    assert server.post("sql", {"sql": SQL}).status == 400
    assert server.post("sql", {"sql": SQL}, token=add_user("newcomer")).status == 403


def test_not_even_an_admin_or_a_peer_reads_anothers_conversation(server):
    for token in (server.token, add_user("peer", "--grant", "north")):
        assert server.get("sessions/mine", token=token).status == 404
        assert server.tool("get_session", token, session_id="mine")["isError"]
        assert (
            server.post(
                "follow-up", {"refinement": "income", "session_id": "mine"}, token=token
            ).status
            == 404
        )


def test_a_correction_reaches_others_only_once_an_admin_accepts_it(server):
    peer = add_user("peer", "--grant", "north")
    question = {"question": "How much came in?"}
    correction = {
        "original_question": question["question"],
        "correct_sql": SQL + " WHERE amount > 77",
    }
    stored = server.post("feedback", correction, token=server.user).json
    assert "77" in server.post("ask", question, token=server.user).json["context"]
    assert "> 77" not in server.post("ask", question, token=peer).text
    assert server.post(f"corrections/{stored['id']}/accept", {"database": "north"}).status == 200
    assert server.post("ask", question, token=peer).json["rows"] == [[4242]]
    by_model = server.tool(
        "correct_query", database="north", original_question="All of it?", correct_sql=SQL
    )
    assert by_model["structuredContent"]["standing"] == "proposed"


def test_a_conversation_keeps_to_its_database(server):
    question = {"question": "income", "session_id": "one"}
    assert server.post("ask", question | {"database": "north"}).status == 200
    assert server.post("ask", question | {"database": "south"}).status == 409
    assert server.post("ask", question).json["rows"] == [[4242]]


def test_only_an_admin_and_the_log_learn_what_is_wrong_with_the_server(server):
    Path("semantic_models/north.yaml").write_text("metrics: [")
    query = {"sql": "SELECT 1", "database": "south"}
    response = server.post("sql", query, token=server.other)
    assert (response.status, "north" in response.text) == (500, False)
    wait_until(lambda: "north.yaml" in server.err)
    assert "north.yaml" in server.post("sql", query).text
