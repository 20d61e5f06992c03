"""A caller's conversations through REST and MCP, on both kinds of state."""

import shutil
from pathlib import Path
from urllib.parse import quote, urlencode

import pytest

from harness import ROOT, document
from learning import COUNT, ask, correct
from serving import Mcp, Server, add_user

QUESTION = "How many products?"


@pytest.fixture(autouse=True)
def project(state, sqlite):
    for name in ("shop", "copy"):
        shutil.copy(sqlite.shop, f"{name}.db")
    with Path("querent.yaml").open("a") as settings:
        settings.write("connections:\n  shop: {url: shop.db}\n  copy: {url: copy.db}\n")


def asked(server, question, token="", **arguments):
    return server.post("ask", {"question": question} | arguments, token=token).json


def pages(server, path, key, token="", **parameters):
    found = []
    while True:
        page = server.get(f"{path}?{urlencode(parameters)}", token=token).json
        found.append([item[key] for item in page["items"]])
        parameters["cursor"] = page["next_cursor"]
        if not page["next_cursor"]:
            return found


def every_use_of(server, id, token=""):
    paths = [("GET", f"sessions/{id}"), ("GET", f"conversations/{id}/messages")]
    responses = [
        server.request(method, path, token=token)
        for method, path in [*paths, ("DELETE", f"conversations/{id}")]
    ]
    tool = server.tool("get_session", token=token, session_id=id)
    return [(response.status, response.json["error"]) for response in responses], tool


def test_a_session_shows_its_turns():
    correct(QUESTION, COUNT, "shop")
    with Server() as server:
        answer = asked(server, QUESTION, database="shop")
        id = answer["session_id"]
        asked(server, "Will it rain?", session_id=id)
        session = server.get(f"sessions/{id}").json
        assert server.tool("get_session", session_id=id)["structuredContent"]["turn_count"] == 2
    first, second = session["turns"]
    assert (session["session_id"], session["database"], session["title"]) == (id, "shop", QUESTION)
    assert (session["created_at"], session["updated_at"]) == (first["asked_at"], second["asked_at"])
    assert (first["question"], first["status"], first["grade"]) == (
        QUESTION,
        "answered",
        "verified",
    )
    assert first["sql"] == answer["sql"]
    assert (second["turn"], second["status"], second["grade"], second["sql"]) == (
        2,
        "refused",
        None,
        None,
    )


def test_start_list_and_delete(state):
    title = "<b>Q4</b> 'review'"
    with Server() as server:
        named = server.post("conversations", {"title": title, "database": "copy"}).json
        blank = server.post("conversations", {}).json
        assert (blank["title"], blank["database"], blank["turn_count"]) == (None, None, 0)
        assert pages(server, f"conversations/{blank['id']}/messages", "turn") == [[]]
        asked(server, "Why " * 100, session_id=blank["id"], database="shop")
        asked(server, QUESTION, session_id=named["id"])
        first, second = server.get("conversations").json["items"]
        assert (first["id"], first["title"], first["database"]) == (named["id"], title, "copy")
        assert (second["title"][:8], len(second["title"]) <= 81) == ("Why Why ", True)
        assert server.request("DELETE", f"conversations/{named['id']}").status == 200
        assert server.get(f"sessions/{named['id']}").status == 404
        assert pages(server, "conversations", "id") == [[blank["id"]]]
    assert state.rows("SELECT conversation FROM turns") == [(blank["id"],)]


def test_pages_and_bounds():
    ids = ["a b", "é/?#", "x" * 200, "'"]
    with Server() as server:
        for id in ids + [ids[1]] * 24:
            asked(server, "Anything?", session_id=id, database="shop")
        newest = [ids[1], ids[3], ids[2], ids[0]]
        assert pages(server, "conversations", "id", limit=1) == [[id] for id in newest]
        id = quote(ids[1], safe="")
        assert pages(server, f"conversations/{id}/messages", "turn", limit=20) == [
            list(range(1, 21)),
            list(range(21, 26)),
        ]
        assert [t["turn"] for t in server.get(f"sessions/{id}").json["turns"]] == list(range(6, 26))
        for path in (
            f"sessions/{'x' * 201}",
            "conversations?cursor=eA",
            f"conversations/{id}/messages?cursor=eA",
        ):
            assert server.get(path).status == 400, path
        assert server.post("conversations", {"title": "é" * 201}).status == 400
        assert server.post("conversations", {"database": "nowhere"}).status == 404


def test_anothers_conversation_reads_as_absent():
    analyst = add_user("analyst", "--grant", "*")
    reader = add_user("reader", "--grant", "*")
    with Server() as server:
        absent = every_use_of(server, "c", reader)
        assert [status for status, _ in absent[0]] == [404] * 3
        asked(server, QUESTION, analyst, session_id="c", database="shop")
        for token in (reader, server.token):
            assert every_use_of(server, "c", token) == absent
            assert pages(server, "conversations", "id", token) == [[]]
        asked(server, "Mine?", reader, session_id="c", database="shop")
        assert server.request("DELETE", "conversations/c", token=reader).status == 200
        assert pages(server, "conversations/c/messages", "asked", analyst) == [[QUESTION]]


def test_a_conversation_is_out_of_reach_without_its_grant():
    analyst = add_user("analyst", "--grant", "shop", "--grant", "copy")
    with Server() as server:
        absent = every_use_of(server, "on-copy", analyst)
        for id, database in [
            ("on-shop", "shop"),
            ("elsewhere", "copy"),
            ("later", "shop"),
            ("on-copy", "copy"),
        ]:
            asked(server, f"In {database}?", analyst, session_id=id, database=database)
        server.request("PUT", "users/analyst/grants", {"grants": ["shop"]})
        assert every_use_of(server, "on-copy", analyst) == absent
        assert pages(server, "conversations", "id", analyst, limit=1) == [["later"], ["on-shop"]]
        assert server.post("conversations", {"database": "copy"}, token=analyst).status == 404
        server.request("PUT", "users/analyst/grants", {"grants": []})
        assert pages(server, "conversations", "id", analyst) == [[]]
        server.request("PUT", "users/analyst/grants", {"grants": ["copy"]})
        assert server.get("sessions/on-copy", token=analyst).json["title"] == "In copy?"


def test_conversations_of_an_earlier_release_open_whole(state):
    for database, id in [("copy", "c"), ("shop", "c"), ("shop", "c"), ("copy", "d")]:
        ask(f"In {database}?", "--conversation", id, database)
    turns = state.rows("SELECT * FROM turns ORDER BY asked_at")
    if state.url:
        state.rows("DROP SCHEMA querent_state CASCADE; CREATE SCHEMA querent_state")
    else:
        state.file.unlink()
    state.rows("CREATE TABLE migrations (name TEXT PRIMARY KEY)")
    for path in sorted((ROOT / "src/store/migrations").iterdir())[:3]:
        for statement in path.read_text().split(";\n")[:-1]:
            state.rows(statement)
        state.rows(f"INSERT INTO migrations VALUES ('store/migrations/{path.name}')")
    for turn in turns:
        state.rows(f"INSERT INTO turns VALUES {turn!r}".replace("None", "NULL"))

    with Mcp() as mcp:
        session = mcp.answer("get_session", session_id="c")
        assert (session["title"], session["turn_count"]) == ("In shop?", 2)
        assert (session["created_at"], session["updated_at"]) == (turns[0][-1], turns[2][-1])
        assert mcp.answer("get_session", session_id="d")["title"] == "In copy?"
        assert state.rows("SELECT * FROM turns ORDER BY asked_at") == turns
        document("ask", "--model", "none", "--conversation", "c", "copy", "And now?")
        session = mcp.answer("get_session", session_id="c")
        assert session["database"] == "copy"
        assert [turn["asked"] for turn in session["turns"]] == ["In copy?", "And now?"]
